use std::fs;

use crate::harness::{Folder, HEROES, assert_has};

#[test]
fn a_filled_in_csv_template_passes_the_check() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.run("template --type Monster").out, "name,max_health,health,attack\r\n");
    assert_eq!(folder.run("template --type Monster ./new.CSV").code, 0);
    folder.write("new.CSV", fs::read_to_string(folder.path("new.CSV")).unwrap() + "Orc,30,,4\r\n");
    assert_eq!(folder.run("check ./").out, "new.CSV: 1 row of Monster\nAll is well.\n");
}

#[test]
fn a_template_never_replaces_a_file() {
    let folder = Folder::with(&[("heroes.csv", HEROES)]);
    assert_eq!(folder.run("template --type Hero ./heroes.csv").code, 1);
    assert_eq!(fs::read_to_string(folder.path("heroes.csv")).unwrap(), HEROES);
}

#[test]
fn a_csv_template_needs_one_struct_and_a_known_extension() {
    let folder = Folder::with(&[]);
    assert_has(&folder.run("template").err, "choose with `--type`: Hero, Monster");
    assert_eq!(folder.run("template --type Hero ./a.ods").code, 2);
    assert!(!folder.path("a.ods").exists());
}

#[cfg(feature = "xlsx")]
mod workbook {
    use std::{fs::File, io};

    use attr_core::prelude::*;

    use super::*;

    /// One of the XML files in `a.xlsx`.
    fn part(folder: &Folder, name: &str) -> String {
        let mut archive = zip::ZipArchive::new(File::open(folder.path("a.xlsx")).unwrap()).unwrap();
        io::read_to_string(archive.by_name(&format!("xl/{name}.xml")).unwrap()).unwrap()
    }

    #[test]
    fn each_struct_has_a_worksheet_with_docs_and_ranges() {
        let folder = Folder::with(&[]);
        assert_eq!(folder.run("template ./a.xlsx").code, 0);
        assert_has(&part(&folder, "workbook"), r#"<sheet name="Monster""#);
        let sheet = part(&folder, "worksheets/sheet1");
        let rule = |column: &str| {
            let cells = format!("sqref=\"{column}2:{column}1048576\"");
            sheet.split("<dataValidation ").find(|rule| rule.contains(&cells)).unwrap()
        };
        assert_has(rule("B"), r#"type="whole""#);
        assert_has(rule("B"), "<formula1>1</formula1><formula2>60</formula2>");
        assert_has(rule("C"), "Health before levels add to it.");
        assert_has(rule("D"), "at least 0, at most max_health. Blank means full.");
        assert_has(rule("G"), r#"type="decimal""#);
        assert_has(rule("G"), "<formula1>0</formula1><formula2>1</formula2>");
        assert_has(&part(&folder, "comments1"), "at most 100%. Blank means 5%.");
    }

    #[test]
    fn names_and_docs_stay_text() {
        #[derive(serde::Deserialize)]
        enum Element {
            Fire,
            Ice,
        }
        #[derive(AttributeData, serde::Deserialize)]
        #[allow(dead_code)]
        struct Odd {
            #[serde(rename = "=1+1")]
            sum: String,
            element: Element,
            /// =2+2 & <b>
            #[attribute(min = 0)]
            speed: f32,
        }
        let (folder, tool) = (Folder::with(&[]), attr_cli::Tool::<OddAttribute>::new().actor::<Odd>());
        let arguments = ["tool".into(), "template".into(), folder.path("a.xlsx")];
        _ = tool.run_with(arguments, &mut io::sink(), &mut io::stderr());
        let sheet = part(&folder, "worksheets/sheet1");
        assert!(!sheet.contains("<f>"));
        assert_has(&sheet, "<formula1>\"Fire,Ice\"</formula1>");
        assert_has(&part(&folder, "sharedStrings"), "<t>=1+1</t>");
        assert_has(&part(&folder, "comments1"), "=2+2 &amp; &lt;b&gt;");
        // Number format 49 is text.
        assert_has(&part(&folder, "styles"), r#"numFmtId="49""#);
    }
}
