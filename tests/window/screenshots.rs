//! Takes the screenshots. `SCREENSHOTS=screenshots cargo test --test window screenshots -- --ignored`
//! remakes those in the repository; without the variable they go to a temporary folder.

use std::path::PathBuf;

use crate::desktop::Desktop;

#[test]
#[ignore = "needs Xvfb"]
fn screenshots_are_taken() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = std::env::var_os("SCREENSHOTS").map_or_else(|| scratch.path().to_owned(), PathBuf::from);
    std::fs::create_dir_all(&folder).unwrap();
    let take = |name: &str, is_dark: bool, scene: &str, keys: &[&str]| {
        let desktop = Desktop::open([1360, 840], is_dark, &[&format!("scenes/{scene}.toml")]);
        desktop.point([1000, 835]).keys(keys).photograph(&folder.join(name));
        assert!(std::fs::metadata(folder.join(name)).unwrap().len() > 20_000, "{name} is blank");
    };
    take("editor.png", false, "corner-pivot", &["k", "Escape"]);
    take("cone.png", true, "corner-lets-go", &["k"]);
    take("free-body.png", false, "ladder", &["Next", "Next", "Next", "period"]);
    take("impact.png", true, "three-stages", &["i"]);
    take("compare.png", false, "corner-three-ways", &["period"; 50]);
    take("materials.png", true, "three-balls", &["m", "i"]);
    take("map.png", false, "corner-map", &["F5", "period", "period", "period", "period", "period", "period", "period"]);
    take("atwood.png", false, "atwood", &["Next", "Next", "period"]);
    take("gallery.png", true, "motor-car", &["ctrl+g"]);
    let animation = ["render", "scenes/corner-lets-go.toml", "--at", "1.5", "--size", "560x340", "-o"];
    assert!(
        crate::pivotlab(&[&animation[..], &[folder.join("pivot.gif").to_str().unwrap()]].concat()).status.success()
    );
    take("prediction.png", false, "bouncing-balls", &["Next", "Prior"]);
}
