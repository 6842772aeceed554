//! `ccubes qca` on the example of the manual.

use serde_json::{Value, json};

use crate::ANCHORS;

/// What the command writes, or its exit status.
fn command(name: &str, arguments: &str) -> Result<String, u8> {
    let output = format!("{}/qca-{name}.out", env!("CARGO_TARGET_TMPDIR"));
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/cycling.csv");
    let calibrations = ANCHORS.map(|(column, anchors)| format!("--calibrate={column}={anchors}"));
    let fixed = ["ccubes", "qca", file, "--outcome=cycling", "-q", "-o", &output];
    match ccubes_core::cli::main(
        fixed.into_iter().chain(calibrations.iter().map(String::as_str)).chain(arguments.split(' ')),
    ) {
        0 => Ok(std::fs::read_to_string(output).unwrap()),
        status => Err(status),
    }
}

#[test]
fn text_and_json_tell_the_same() {
    let arguments = "--incl-cut 0.85 --pri-cut 0.7 --dir-exp 1,1,0,1,1,1 --primes --counterfactuals";
    let text = command("text", arguments).unwrap();
    let object: Value = serde_json::from_str(&command("json", &format!("{arguments} --json")).unwrap()).unwrap();
    for kind in ["conservative", "parsimonious", "intermediate"] {
        assert!(
            text.contains(&format!("M1: {}\n", object["solutions"][kind]["models"][0]["formula"].as_str().unwrap()))
        );
    }
    assert!(text.contains(&format!("\n{} rows.", object["solutions"]["intermediate"]["difficult"]["count"])));
    assert_eq!(json!([object["status"], object["size"], object["lower_bound"]]), json!(["optimal", 4, 4]));
    assert_eq!(object["terms"][0], json!({"lanes": 1, "hills": 0, "students": 1}));
    assert_eq!(object["solutions"]["parsimonious"]["essential"], json!(["lanes*~hills", "density*students*parking"]));
}

#[test]
fn the_other_analyses_print() {
    assert!(command("fit", "--fit lanes*~hills").unwrap().contains("lanes*~hills -> cycling"));
    assert!(
        command("necessity", "--necessity --nec-cut 0.8 --style markdown").unwrap().contains("| \\~lanes + transit ")
    );
    assert!(
        command("sweep", "--sweep incl_cut=0.8:0.9:0.05 --sweep hills:in=6,7").unwrap().contains("6 settings gave")
    );
    assert!(command("rank", "--incl-cut 0.85 --all-sol --rank cov --show 2").unwrap().contains("Ranked by coverage"));
}

#[test]
fn idle_options_are_refused() {
    let idle = [
        "--solution conservative --pi-cons 0.8",
        "--solution parsimonious --dir-exp lanes",
        "--necessity --incl-cut 0.9",
    ];
    idle.into_iter().for_each(|arguments| assert_eq!(command("idle", arguments), Err(1)));
    ["--ron-cut 0.5", "--necessity --primes"]
        .into_iter()
        .for_each(|arguments| assert_eq!(command("idle", arguments), Err(2)));
}
