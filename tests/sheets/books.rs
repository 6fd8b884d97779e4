//! Writes small workbooks, as libraries other than a spreadsheet do.

use std::io::{Cursor, Write};

use zip::{ZipWriter, write::SimpleFileOptions};

pub fn archive(parts: &[(String, String)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The XML of lines whose cells are separated by commas. `=` is a formula with no result, `=5` one
/// whose result is 5, and `$` the workbook's shared string.
pub fn rows(text: &str) -> String {
    let cell = |text: &str| match text {
        "" => "<c/>".into(),
        "$" => r#"<c t="s"><v>0</v></c>"#.into(),
        "=" => "<c><f>1+1</f></c>".into(),
        _ if text.starts_with('=') => format!("<c><f>1+1</f><v>{}</v></c>", &text[1..]),
        _ if text.parse::<f64>().is_ok() => format!("<c><v>{text}</v></c>"),
        _ => format!(r#"<c t="inlineStr"><is><t>{}</t></is></c>"#, text.replace(';', ",")),
    };
    text.lines().map(|line| format!("<row>{}</row>", line.split(',').map(cell).collect::<String>())).collect()
}

#[derive(Default)]
pub struct Xlsx<'a> {
    /// Each worksheet's name and rows. One whose name begins with `_` is hidden.
    pub sheets: Vec<(&'a str, String)>,
    pub shared_string: &'a str,
    pub asks_to_be_calculated: bool,
}

impl Xlsx<'_> {
    pub fn bytes(&self) -> Vec<u8> {
        const TYPES: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        let link = |id: usize, kind: &str, to: &str| {
            format!(r#"<Relationship Id="r{id}" Type="{TYPES}/{kind}" Target="{to}"/>"#)
        };
        let (mut parts, mut sheets, mut links) = (Vec::new(), String::new(), String::new());
        for (id, (name, rows)) in self.sheets.iter().enumerate() {
            let state = if name.starts_with('_') { "hidden" } else { "visible" };
            sheets += &format!(r#"<sheet name="{name}" state="{state}" r:id="r{id}"/>"#);
            links += &link(id, "worksheet", &format!("worksheets/{id}.xml"));
            parts.push((
                format!("xl/worksheets/{id}.xml"),
                format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
            ));
        }
        let flag = u8::from(self.asks_to_be_calculated);
        let fixed = [
            (
                "_rels/.rels",
                format!("<Relationships>{}</Relationships>", link(0, "officeDocument", "xl/workbook.xml")),
            ),
            ("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>")),
            (
                "xl/workbook.xml",
                format!(
                    r#"<workbook xmlns:r="{TYPES}"><sheets>{sheets}</sheets><calcPr fullCalcOnLoad="{flag}"/></workbook>"#
                ),
            ),
            ("xl/sharedStrings.xml", format!("<sst><si><t>{}</t></si></sst>", self.shared_string)),
        ];
        parts.extend(fixed.map(|(name, text)| (name.into(), text)));
        archive(&parts)
    }
}

/// A workbook with one worksheet, `Units`.
pub fn xlsx(rows: String) -> Vec<u8> {
    Xlsx { sheets: vec![("Units", rows)], ..Xlsx::default() }.bytes()
}

/// A workbook whose worksheet `Units` has a header and then the XML of `rows`.
pub fn ods(rows: &str) -> Vec<u8> {
    let header = format!("<table:table-row>{}{}</table:table-row>", ods_text("Name"), ods_text("MaxHP"));
    let table = format!(r#"<table:table table:name="Units">{header}{rows}</table:table>"#);
    let content = format!(
        "<office:document-content><office:spreadsheet>{table}</office:spreadsheet></office:document-content>"
    );
    archive(&[("content.xml".into(), content)])
}

pub fn ods_text(text: &str) -> String {
    format!(r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#)
}
