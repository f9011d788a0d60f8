//! The HTML pages in a real browser.

use std::process::Command;

use crate::support::*;

const HOSTILE: &str = "</script><img src=x onerror=document.title='hacked'>]\\";

/// Runs `probe` in the page once it has loaded, and returns what it returns.
fn inspect(desk: &Desk, page: &str, probe: &str) -> Option<String> {
    let browser = std::env::var("STONELINE_TEST_BROWSER").unwrap_or("chromium".into());
    let helpers = "const count = (query) => document.querySelectorAll(query).length;
        const press = (key) => document.body.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
        const text = () => document.querySelector('main').textContent;";
    desk.write(
        "probe.html",
        format!(
            "{}<script>{helpers} document.body.dataset.seen = (() => {{ {probe} }})().join(' ');</script>",
            desk.read(page)
        ),
    );
    let is_root = Command::new("id").arg("-u").output().unwrap().stdout == b"0\n";
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync --dump-dom";
    let mut command = Command::new(browser);
    command
        .args(flags.split(' '))
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", desk.path("profile").display()));
    let Ok(output) = command.arg(desk.path("probe.html")).output() else {
        skip("chromium");
        return None;
    };
    let dom = String::from_utf8_lossy(&output.stdout);
    Some(
        dom.split_once("data-seen=\"").expect("the page's script failed").1.split('"').next().unwrap().into(),
    )
}

#[test]
fn the_report_steps_through_games_and_names_stay_text() {
    let desk = Desk::new();
    let name = shlex::try_quote(HOSTILE).unwrap();
    desk.run(&format!("match --engine stoneline name={name} --engine stoneline nodes=300 --engine stoneline --nodes 600 --games 6 --out m")).text();
    for file in ["m/games.sgf", "m/psq/000001.psq"] {
        assert_eq!(stoneline::record::read(desk.read(file).as_bytes()).unwrap()[0].players.0[0], HOSTILE);
    }
    let probe = "const all = count('.stone'); press('Home'); press('ArrowRight'); const one = count('.stone');
        document.querySelectorAll('tr[tabindex]')[2].click();
        return [all, one, count('.stone'), count('img'), text().includes('<img src=x'), text().includes('Cross table'), count('.chart:not(.course) polyline') >= 3, count('.course')];";
    let Some(seen) = inspect(&desk, "m/report.html", probe) else { return };
    let stones = |game: usize| desk.games("m")[game]["moves"].as_array().unwrap().len();
    assert_eq!(seen, format!("{} 1 {} 0 true true true 2", stones(0), stones(2)));
}

#[test]
fn a_dosa_game_shows_in_the_report_and_in_a_review() {
    let desk = Desk::new();
    desk.run("match --game dosa --size 6 --engine stoneline --engine 'stoneline --player random' --nodes 500 --games 1 --out m").text();
    desk.run("review m --nodes 500 --html review.html").text();
    let probe = "press('End'); const spots = [...document.querySelectorAll('.stone.red')].map((stone) => stone.getAttribute('transform').match(/\\d+/g));
        return [count('.stone'), Math.min(...[0, 1].map((axis) => new Set(spots.map((spot) => spot[axis])).size))];";
    for page in ["m/report.html", "review.html"] {
        let Some(seen) = inspect(&desk, page, probe) else { return };
        assert_eq!(seen, "12 1");
    }
}

#[test]
fn a_review_has_a_clickable_graph_and_variations() {
    let desk = Desk::new();
    desk.write(
        "game.psq",
        format!(
            "Piskvorky 15x15, 0:0, 0\n8,8,1\n3,13,1\n9,8,1\n4,13,1\n10,8,1\n5,13,1\n15,15,1\n{HOSTILE}\nB\n-1\n"
        ),
    );
    desk.run("review game.psq --nodes 3000 --html review.html").text();
    let probe = "press('End'); press('v'); const imagined = count('.imagined'); press('Escape'); const back = count('.stone');
        const graph = document.querySelector('.chart');
        graph.dispatchEvent(new MouseEvent('click', { clientX: graph.getBoundingClientRect().left }));
        return [imagined, back, count('.stone'), count('img'), text().includes('misses a forced win')];";
    let Some(seen) = inspect(&desk, "review.html", probe) else { return };
    assert_eq!(seen, "1 7 0 0 true");
}

#[test]
fn the_report_finds_an_engines_losses_and_states_the_settings() {
    let desk = Desk::new();
    let summary = desk.run("match --engine stoneline nodes=200 --engine stoneline --nodes 900 --games 16 --seed 77 --json --out m").json();
    let probe = "const choose = (label, value) => { const select = document.querySelector(`select[aria-label=${label}]`);
            select.value = value; select.dispatchEvent(new Event('change')); return parseInt(document.getElementById('count').textContent); };
        return [choose('Engine', '0'), choose('Result', 'loss'), choose('Colour', '1'), choose('Ending', 'forfeit'),
            ['Seed 77', 'nodes 900', 'built-in'].every((fact) => text().includes(fact))];";
    let Some(seen) = inspect(&desk, "m/report.html", probe) else { return };
    let first = &summary["engines"][0];
    assert_eq!(seen, format!("16 {} {} 0 true", first["losses"], first["by_color"]["white"]["losses"]));
}
