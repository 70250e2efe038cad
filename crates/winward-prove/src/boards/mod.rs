//! Arguments about boards.
