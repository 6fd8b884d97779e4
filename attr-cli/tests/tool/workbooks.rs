use rust_xlsxwriter::Workbook;

use crate::harness::{Folder, HEROES, assert_has};

/// A folder with `game.xlsx`, whose worksheets are given as CSV.
fn workbook(worksheets: &[(&str, &str)]) -> Folder {
    let (folder, mut workbook) = (Folder::with(&[]), Workbook::new());
    for (name, text) in worksheets {
        let sheet = workbook.add_worksheet().set_name(*name).unwrap();
        for (line, row) in text.lines().zip(0..) {
            for (cell, column) in line.split(',').zip(0..) {
                match cell.parse::<f64>() {
                    Ok(number) => sheet.write(row, column, number).unwrap(),
                    Err(_) => sheet.write(row, column, cell).unwrap(),
                };
            }
        }
    }
    workbook.save(folder.path("game.xlsx")).unwrap();
    folder
}

const ORCS: &str = "Name,Max Health,Attack\nOrc,100,500\n";

#[test]
fn every_worksheet_that_fits_is_read_and_the_rest_are_named() {
    let folder = workbook(&[
        ("Notes", "Remember the milk"),
        ("Party", HEROES),
        ("Wild", ORCS),
        ("Loot", "Name,Attack,Price\nAxe,3,40"),
        ("Levels", "---,1,11\nImp.MaxHealth,10,110\nImp.Attack,1,21"),
    ]);
    let output = folder.run("check ./");
    assert_eq!(
        output.out,
        "game.xlsx:Party: 2 rows of Hero\ngame.xlsx:Wild: 1 row of Monster\n\
         game.xlsx:Levels: 1 curve group of Monster\nAll is well.\n"
    );
    assert_has(&output.err, "`Notes`, `Loot`");
    assert_eq!(folder.run("check ./ --table Loot").code, 1);
    let output = folder.run("explain ./game.xlsx:Orc attack --vs ./game.xlsx:Imp --vs-level 6");
    assert_has(&output.out, "Attack  500  11    -489");
}

#[test]
fn a_mistake_names_its_worksheet_and_cell() {
    let output =
        workbook(&[("Wild", ORCS), ("Heroes", "Name,Max Health,Attack\nMage,80,500")]).run("check ./");
    assert_eq!(output.code, 1);
    assert_has(&output.err, "above its maximum of 100");
    assert_has(&output.err, "Heroes!C2, row `Mage`");
}

#[test]
fn a_worksheet_named_after_a_struct_must_have_its_columns() {
    let output =
        workbook(&[("Party", HEROES), ("Monsters", &ORCS.replace("Attack", "Atack"))]).run("check ./");
    assert_eq!(output.code, 1);
    assert_has(&output.err, "did you mean `attack`?");
}

#[test]
fn a_name_in_two_worksheets_needs_a_choice() {
    let folder = workbook(&[("Old", ORCS), ("New", &ORCS.replace("500", "600"))]);
    assert_has(&folder.run("explain ./game.xlsx:Orc").err, "`--table`");
    assert_has(&folder.run("explain ./game.xlsx:Orc --table New").out, "Attack: 600");
}

#[test]
fn a_blank_template_is_read_as_its_structs() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.run("template ./a.xlsx").code, 0);
    assert_has(
        &folder.run("check ./").out,
        "a.xlsx:Hero: 0 rows of Hero\na.xlsx:Monster: 0 rows of Monster\n",
    );
}
