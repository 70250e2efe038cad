//! `winward serve`.

use std::io::Write;
use std::net::{IpAddr, TcpListener};

use winward::{Database, Error};

use crate::arguments::Common;
use crate::output::Reply;

/// Serves a web page on which to write, explore and play a game
#[derive(clap::Args)]
#[command(after_help = "Examples:
  winward serve
  winward serve --port 9000 --time 10 --memory 200M
  winward serve --save connect-four-5x5

--time and --memory limit each request [default: 60 seconds and 512M].")]
pub(crate) struct Serve {
    /// The port; 0 takes any that is free
    #[arg(long, default_value_t = 8000)]
    port: u16,
    /// The address to listen on. Anyone who can reach it can use the page
    #[arg(long, default_value = "127.0.0.1")]
    host: IpAddr,
    /// Answer from the finished solve in this folder, wherever the page shows its game
    #[arg(long, value_name = "DIR")]
    save: Option<std::path::PathBuf>,
}

impl Serve {
    pub(super) fn run(&self, common: &Common) -> Result<Reply, Error> {
        let database = self.save.as_ref().map(Database::open).transpose()?;
        let serve = || {
            let listener = TcpListener::bind((self.host, self.port))?;
            let url = format!("http://{}/", listener.local_addr()?);
            let greeting = if common.json {
                serde_json::json!({"url": url}).to_string()
            } else {
                let settings = database.iter().map(|own| &own.settings).filter(|settings| !settings.is_empty());
                let saved: String =
                    settings.map(|own| format!("\nThe saved work answers for its rules with {own}.")).collect();
                format!("Open {url} in a browser. Ctrl-C stops the server.{saved}")
            };
            // The page is worth serving even if nobody reads this.
            let _ = writeln!(std::io::stdout(), "{greeting}");
            winward_web::serve(listener, winward_web::Limits::new(common.time, common.memory), database.clone())
        };
        serve().map_err(|error| Error::input(format!("cannot serve on {} port {}: {error}", self.host, self.port)))?;
        Ok(Reply::either(false, Default::default, String::new))
    }
}
