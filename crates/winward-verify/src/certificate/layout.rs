//! JSON laid out for reading: indented, but with each list of numbers on one line.

use serde::Serialize;
use serde_json::Value;

const INDENT: &str = "  ";

/// The text of a file that holds `data`.
pub(super) fn to_text(data: &impl Serialize) -> String {
    let value = serde_json::to_value(data).expect("a certificate is plain data");
    let mut text = String::new();
    write_value(&value, 0, &mut text);
    text + "\n"
}

fn write_value(value: &Value, depth: usize, text: &mut String) {
    match value {
        Value::Array(items) if !items.iter().all(Value::is_number) => {
            text.push('[');
            write_lines(items.iter().map(|item| (None, item)), depth, text);
            text.push(']');
        }
        Value::Object(fields) if !fields.is_empty() => {
            text.push('{');
            write_lines(fields.iter().map(|(name, item)| (Some(name.as_str()), item)), depth, text);
            text.push('}');
        }
        _ => text.push_str(&value.to_string()),
    }
}

/// Writes each entry on a line of its own, after its name if it has one, and indents for the closing bracket.
fn write_lines<'a>(entries: impl Iterator<Item = (Option<&'a str>, &'a Value)>, depth: usize, text: &mut String) {
    for (index, (name, item)) in entries.enumerate() {
        text.push_str(if index == 0 { "\n" } else { ",\n" });
        text.push_str(&INDENT.repeat(depth + 1));
        if let Some(name) = name {
            text.push_str(&format!("{}: ", Value::from(name)));
        }
        write_value(item, depth + 1, text);
    }
    text.push('\n');
    text.push_str(&INDENT.repeat(depth));
}
