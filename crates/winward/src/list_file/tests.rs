use winward_core::Limit;

use super::{ListFile, MOST_ENTRIES};
use crate::error::Error;
use crate::options::Options;

fn read_within(bytes: &[u8], options: &Options) -> Result<ListFile, Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    ListFile::read(file.path(), options)
}

fn read(bytes: impl AsRef<[u8]>) -> Result<ListFile, String> {
    read_within(bytes.as_ref(), &Options::new()).map_err(|error| error.to_string())
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn files_as_people_save_them_give_the_same_list() {
    for text in [
        "[[0, 1], [2, -3]]",
        "0 1\n 2   −3",
        "Edges\rfrom;to\r\r\"0\";\"1\";\r;;\r2; -3",
        "\u{feff}0,1\n2,-3\n\n",
        "```\n// 2 edges\n[[\"0\", 1.0], [2, -3]]\n```",
        "# 2 edges\n0.00,1E+00\n0.2e1,-3.0",
        "Edges, day one; mine\n\"0\" \"1\"\n2 -3",
        "The edges of round 2\n\nx1 x2\n-- ---\n0 1\n2 -3",
        "\"from, or tail\",\"to\"\n\"0\",\"1\"\n\"\",\"\"\n\"2\", \"-3\"",
    ] {
        assert_eq!(read(text).unwrap().value, "[[0, 1], [2, -3]]", "{text}");
    }
    assert_eq!(read(utf16("\u{feff}0\t1\r\n2\t-3\r\n")).unwrap().value, "[[0, 1], [2, -3]]");
    for text in
        ["3,4,5,", "Piles\n\"\"\npile\n3\n4\n5", "pile\n3\n\n4\n5", "3 4 5", "My piles, 2024\n3 4 5", "[3, 4, 5]"]
    {
        assert_eq!(read(text).unwrap().value, "[3, 4, 5]", "{text}");
    }
}

#[test]
fn each_line_that_is_passed_over_has_a_note() {
    assert_eq!(read("3\n4").unwrap().notes, [""; 0]);
    assert!(read("1,2\n,\n3,4").unwrap().notes[0].contains(":2: `,` was passed over as an empty row"));
    let notes = read("\nMy piles\n\nsize\n3\n4").unwrap().notes;
    assert!(notes.len() == 2 && notes[0].contains(":2: `My piles` was passed over") && notes[1].contains(":4: `size`"));
}

#[test]
fn a_bad_value_is_refused_with_its_line_wherever_it_stands() {
    let bad =
        ["'7", "Err:502", "###", "$5", "-", "–", "?", "NaN", "<NA>", "#N/A", "#DIV/0!", "(5)", "=A1", "３", "TRUE"];
    for value in bad {
        for (above, line) in [("", 1), ("pile\n", 2), ("Piles\n\npile\n", 4), ("pile\n1\n", 3)] {
            let error = read(format!("{above}{value}\n3\n4\n")).unwrap_err();
            assert!(error.contains(&format!(":{line}: `{value}` is not")), "{error}");
        }
        for mark in [",", ";", "\t", "|", " "] {
            for below in ["", "5\n"] {
                let error = read(format!("{value}{mark}3{mark}4\n{below}")).unwrap_err();
                assert!(error.contains(&format!(":1: `{value}` is not")), "{error}");
            }
        }
    }
    for above in ["", "pile\n", "pile\n7\n"] {
        assert!(read(format!("{above}\"\"\n4\n")).unwrap_err().contains("a cell is empty"), "{above}");
    }
}

#[test]
fn what_is_ambiguous_is_refused() {
    for (text, words) in [
        ("1,,2", ":1: a cell is empty"),
        ("1,2\n3,\"\"", ":2: a cell is empty"),
        ("from,to\n0,1\n1,\n2,3", ":3: a cell is empty"),
        ("1 \"\" 2", ":1: a cell is empty"),
        ("1;2,5", "`2,5` is not"),
        ("1\nx\n", ":2: `x` is not"),
        ("x,1\n2,3", ":1: `x` is not"),
        ("x,3,4", ":1: `x` is not"),
        ("x 1\n2 3", ":1: `x` is not"),
        ("Piles\npile\nseven\n4", ":3: `seven` is not"),
        ("piles\n", "no numbers"),
        ("size\n1,000", ":2: `1,000` is not"),
        ("1 000\n2", ":1: `1 000` is not"),
        ("---\n2", ":1: `---` is not"),
        ("1.000", "`1.000` is not"),
        ("\"1,500\"", "`1,500` is not"),
        ("\"1 500\"\n2", "`1 500` is not"),
        (&"7\n".repeat(MOST_ENTRIES + 1), "more than the limit"),
        ("1.5", "`1.5` is not"),
        ("1.23457E+12", "`1.23457E+12` is not"),
        ("1e19", "`1e19` is not"),
        ("[1,\n null]", ":2: `null` is not"),
        ("[1,\n 2", "line 3"),
        (&("[".repeat(100_000) + &"]".repeat(100_000)), "nest more than"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.contains(words), "{error}");
    }
    assert!(read(b"1\n\xe9\n").unwrap_err().contains(":2: this is not UTF-8"));
    assert!(read(utf16("1\n2\n")).unwrap_err().contains("save the file as UTF-8"));
}

#[test]
fn reading_counts_against_the_limits() {
    let long = "7\n".repeat(100_000);
    let limit = |options: Options| match read_within(long.as_bytes(), &options) {
        Err(Error::Limit(limit)) => Some(limit),
        _ => None,
    };
    assert_eq!(limit(Options::new().memory(1 << 20)), Some(Limit::Memory));
    assert_eq!(limit(Options::new().work(10)), Some(Limit::Work));
    assert_eq!(limit(Options::new().memory(4 << 20)), None);
}
