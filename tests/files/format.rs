//! What scene files may say, and what is said back when they are wrong.

use pivotlab::Scene;

const BALL: &str = "[[bodies]]\nname = 'ball'\nshape = 'sphere'\nradius = 0.1\n";

fn start_of(keys: &str, probe: &str) -> f64 {
    Scene::parse(&format!("[parameters]\na = 2\ntheta = '30 deg'\n{BALL}{keys}"))
        .unwrap()
        .run()
        .unwrap()
        .probe(probe)
        .unwrap()
}

#[test]
fn formulas_and_units_mean_what_they_say() {
    for (text, metres) in [
        ("50 cm", 0.5),
        ("3ft", 0.9144),
        ("-a^2", -4.0),
        ("2^3^2", 512.0),
        ("2^-1", 0.5),
        ("1 - 2 - 3", -4.0),
        ("(1 + a) cm", 0.03),
        ("2*g", 19.62),
        ("sind(theta)", 0.5),
        ("sin(theta * pi / 180)", 0.5),
        ("max(1, a) km", 2000.0),
        ("1/4 m", 0.25),
    ] {
        assert!((start_of(&format!("position = ['{text}', 0]"), "ball.x") - metres).abs() < 1e-12, "{text}");
    }
    assert!((start_of("angle = 'atan(1) rad'", "ball.angle") - 45.0).abs() < 1e-12);
    assert!((start_of("spin = '60 rpm'", "ball.spin") - std::f64::consts::TAU).abs() < 1e-12);
    assert_eq!(start_of("mass = '500 g'\nvelocity = ['36 km/h', 0]", "momentum.x"), 5.0);
}

#[test]
fn a_body_is_placed_in_another_ones_frame() {
    let keys = "relative_to = 'wall'\nposition = [1, 2]\nvelocity = [3, 0]\n[[bodies]]\nname = 'wall'\nshape = 'plane'\nangle = 90\nposition = [10, 0]";
    assert_eq!(["ball.x", "ball.y", "ball.angle", "ball.vy"].map(|probe| start_of(keys, probe)), [8.0, 1.0, 90.0, 3.0]);
}

#[test]
fn a_mistake_is_named_with_its_line_and_its_fix() {
    for (keys, said) in [
        ("postion = [0, 0]", "did you mean `position`?"),
        ("mass = 1,5", "1.5"),
        ("mass = '1,5'", "use a point"),
        ("material = “wood”", "curly quotes"),
        ("material = 'wod'", "did you mean `wood`?"),
        ("mass = '2 cm'", "measures a length"),
        ("mass = '1 + 2 kg'", "(1 + 2) kg"),
        ("mass = '2 theta'", "2*theta"),
        ("mass\u{a0}= 1", "no-break space"),
        ("angle = '-3*pi/4'", "-3*pi/4 rad"),
        ("mass = nan", "NaN"),
        ("spin = '-theta'", "is an angle, but this is a spin"),
        ("spin = −2", "plain minus sign: -2"),
        ("duration = 3", "under [world]"),
        ("motion = 'static'", "did you mean `fixed`?"),
        ("mass = -1", "more than zero"),
        ("mass = 'sin(theta)'", "`sind`"),
        ("mass = 't'", "cannot change with time"),
        ("angle = 'atan(0.5)'", "atan(0.5) rad"),
        ("inertia = 'hop'", "did you mean `hoop`?"),
        ("kinetic_friction = 0.9\nstatic_friction = 0.1", "more than static"),
        ("relative_to = 'ball'", "circle"),
        ("size = [1, 1]", "a sphere has no `size`"),
    ] {
        let error = Scene::parse(&format!("[parameters]\ntheta = '30 deg'\n{BALL}{keys}")).unwrap_err();
        assert!(error.line() == Some(7) && error.to_string().contains(said), "{keys}: {error}");
    }
    for (text, said) in [
        ("", "empty"),
        ("[bodies]\nshape = 'box'\n[bodies]", "[[bodies]]"),
        ("bodies = [{ name = 'a', shape = 'circle' }]", "did you mean `sphere`?"),
        (&format!("parameters.a = 30\n{BALL}angle = 'a'\nmass = '2 + sin(a)'"), "`sind`"),
        ("format = 2\nwarp = 9", "newer"),
        ("// notes", "begins with #"),
        ("world.gravity = 9.81", "[0, -9.81]"),
        ("world.gravity = (0,2)", "[0,2]"),
        ("world.gravity = [0, 2, 0]", "two-dimensional"),
        (&format!("{BALL}static = true"), "motion = \"fixed\""),
        (&format!("{BALL}width = 1"), "did you mean `size`?"),
        ("parameters = { a = 'b', b = 'a' }", "circle"),
        (&format!("{BALL}{BALL}"), "already named"),
        ("world.duration = 1e9", "limit"),
        ("expect = [{ probe = 'time', at = 11, at_least = 0 }]", "past the scene's duration"),
        (&format!("parameters.a = '{}1{}'", "(".repeat(99), ")".repeat(99)), "nested"),
    ] {
        let error = Scene::parse(text).unwrap_err().to_string();
        assert!(error.contains(said), "{text}: {error}");
    }
}

#[test]
fn a_misspelt_material_heading_gets_a_warning() {
    let warnings = |keys: &str| {
        Scene::parse(&format!("materials.defualt.restitution = 1\n{BALL}{keys}")).unwrap().warnings().join("")
    };
    assert!(warnings("").contains("did you mean `default`?") && warnings("material = 'defualt'").is_empty());
}

#[test]
fn each_form_of_expectation_can_pass_and_fail() {
    let passes = |expectation: &str| {
        let floor = "[[bodies]]\nname = 'floor'\nshape = 'plane'\nposition = [0, -5.005]";
        Scene::parse(&format!("{BALL}{floor}\n[[expect]]\nprobe = 'ball.vy'\n{}", expectation.replace("; ", "\n")))
            .unwrap()
            .check()
            .unwrap()
            .passed()
    };
    let impact = "{ event = 'impact', pair = 'floor/ball' }";
    for (right, wrong) in [
        (
            "at = 0.123; equals = '-0.123*g'; within = 1e-12".to_owned(),
            "at = 0.123; equals = '-0.125*g'; within = 1e-3".to_owned(),
        ),
        ("during = [0, 0.9]; at_most = 0".into(), "during = [0, 1.1]; at_most = 0".into()),
        ("during = [0, 0.5]; at_least = -5".into(), "during = [0.601, 0.602]; at_least = -5".into()),
        ("during = [0, 0.9]; reaches = -8".into(), "during = [0, 0.9]; reaches = -9".into()),
        (
            format!("before = {impact}; equals = '-g'; within = 1e-9"),
            format!("after = {impact}; equals = '-g'; within = 1e-9"),
        ),
        (
            format!("after = {impact}; at_least = 4.9"),
            format!("after = {}; at_least = -99", impact.replace("impact", "pivot")),
        ),
    ] {
        assert!(passes(&right) && !passes(&wrong), "{right} / {wrong}");
    }
}

#[test]
fn keywords_take_any_case_and_names_any_script() {
    let text = "[world]\nmodel = 'Exact'\nfriction_rule = 'MIN'\n[[bodies]]\nname = 'ящик 1.5 箱'\nshape = 'Box'\nsize = ['50cm', '1 m']\nmotion = 'Dynamic'\nmaterial = 'Wood'";
    let mut run = Scene::parse(text).unwrap().with("bodies.ящик 1.5 箱.position.y", 7).unwrap().run().unwrap();
    run.advance_to(1.0).unwrap();
    assert!((run.probe("ящик 1.5 箱.y").unwrap() - (7.0 - 9.81 / 2.0)).abs() < 1e-12);
}

#[test]
fn a_long_file_is_read_as_a_short_one_would_be() {
    let balls: String = (0..2000)
        .map(|ball| format!("[[bodies]]\nname = 'b{ball}'\nshape = 'sphere'\nradius = 0.1\nposition = [{ball}, 0]\n"))
        .collect();
    let run = Scene::parse(&format!("format = 1\n{balls}[world]\ngravity = [0, -2]")).unwrap().run().unwrap();
    assert!(
        [0, 499, 500, 1499, 1500, 1999].into_iter().all(|ball| run.probe(&format!("b{ball}.x")) == Ok(ball.into()))
            && run.probe("b7.ay") == Ok(-2.0)
    );
    for ball in [3, 700, 1800] {
        let error =
            Scene::parse(&format!("format = 1\n{}", balls.replace(&format!("position = [{ball},"), "place = [0,")))
                .unwrap_err();
        assert_eq!(error.line(), Some(5 * ball + 6));
    }
    let quoted = Scene::parse(&format!("notes = \"\"\"\n{balls}\"\"\"\n{BALL}")).unwrap();
    assert!(quoted.run().unwrap().probe("b700.x").is_err());
}

#[test]
fn past_each_limit_a_scene_is_refused() {
    let points = |count: u32| (0..count).map(|point| format!("[{point}, {}],", point * point)).collect::<String>();
    let shaped = |shape: &str, count: u32| {
        format!("bodies = [{{ name = 'a', shape = '{shape}', points = [{}] }}]", points(count))
    };
    for text in [
        format!("#{}", " ".repeat(64 << 20)),
        format!("bodies = [{}]", "{},".repeat(200_001)),
        shaped("polygon", 1001),
        shaped("segment", 10_001),
        format!("parameters.a = '{}1'", "1+".repeat(500)),
        "world = { duration = 1, step = 1e-9 }".into(),
    ] {
        let error = Scene::parse(&text).unwrap_err().to_string();
        assert!(error.contains("limit"), "{error}");
    }
}
