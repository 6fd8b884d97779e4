//! Logs, pages and progress.

use crate::harness::*;

fn mage(top: &str) -> Folder {
    Folder::new(
        "",
        &format!("{top}\n{DUMMY}actors.mage = {{ row = 'units.csv:Mage', team = 0, priority = 'bolt' }}"),
    )
}

#[test]
fn notable_runs_replay_as_they_were_reported() {
    let folder = mage("length = 20\nruns = 101");
    let (scenario, result) = (folder.load().unwrap(), json(&folder.run()));
    let values = ["worst", "median", "best"].map(|which| {
        let (run, mut log) = (&result["notable"][which], Vec::new());
        scenario.replay(None, run["seed"].as_u64().unwrap(), &mut log).unwrap();
        let log = String::from_utf8(log).unwrap();
        let dealt = 100 * log.matches("loses 100").count() + 200 * log.matches("loses 200").count();
        assert_eq!(run["value"], dealt as f64 / 20.0, "{log}");
        dealt
    });
    assert!(values[0] < values[1] && values[1] < values[2]);
    let counts = result["distributions"]["metric"]["counts"].as_array().unwrap();
    assert_eq!(counts.iter().filter_map(|count| count.as_u64()).sum::<u64>(), 101);
}

#[test]
fn names_stay_text_in_the_page() {
    const NAME: &str = "<script>\"&";
    let scenario = format!(
        "title = '{NAME}'\nlength = 20\nruns = 9\n{DUMMY}weights = {{}}
        actors.'{NAME}' = {{ row = 'units.csv:Mage', team = 0, priority = {{ cast = 'bolt', if = '1 <2' }} }}
        variants.'{NAME}'.length = 9
        sweep = {{ key = 'actors.{NAME}.set.Attack', values = [1, 2] }}
        tournament = {{ rows = 'league.csv', priority = 'jab' }}
        expect.'actors.{NAME}.dps' = [0, 1]"
    );
    let folder = Folder::new("", &scenario);
    folder.write("league.csv", "Name,Max Health,Attack\n\"<script>\"\"&\",10,5\nOther,10,5\n");
    let page = folder.run().to_html();
    assert!(
        !page.contains("<script")
            && !page.contains("<2")
            && !page.contains("src=")
            && !page.contains("href=")
    );
    assert_has(&page, "&lt;script&gt;&quot;&amp; beats Other");
    // The distribution, the sweep, and the two pools.
    assert_eq!(page.matches("<svg").count(), 4);
}

#[test]
fn odd_fights_still_make_a_report() {
    let content = "abilities.doom = { delivery = 'target', on_hit.damage = 1e30 }";
    for keys in ["priority = 'doom'", "count = 0", "set.Attack = 1e30\npriority = 'bolt'", ""] {
        let report = drill(content, "10", &format!("{keys}\n[weights]\n[sweep]\nkey = 'length'\nvalues = 3"));
        assert!(report.passed());
        for text in [report.to_string(), report.to_html()] {
            assert!(!text.contains("NaN"), "{text}");
        }
    }
    assert_has(&drill(content, "10", "priority = 'doom'").to_string(), "over before any time passed");
}

#[test]
fn progress_counts_every_fight() {
    let mut reports = Vec::new();
    mage("length = 4\nruns = 50\nvariants.same = {}")
        .load()
        .unwrap()
        .run_with(2, |done, total| reports.push((done, total)))
        .unwrap();
    assert!(reports.len() > 2 && reports.is_sorted());
    assert_eq!(reports.last(), Some(&(100, 100)));
}
