//! Polygons, convex or not.

use crate::sketch::{G, Sketch, after, at, under_each_model, until};

/// Two unit squares on top of each other and a third beside the lower, given clockwise.
const ELL: [[f64; 2]; 6] = [[0.0, 0.0], [0.0, 2.0], [1.0, 2.0], [1.0, 1.0], [2.0, 1.0], [2.0, 0.0]];

#[test]
fn mass_centre_and_inertia_are_those_of_the_parts() {
    let mut sketch = Sketch::new(1.0);
    sketch.gravity = 0.0;
    sketch.polygon("ell", &ELL).at(5.0, 0.0).angle(90.0).moving(1.0, 0.0).spin(2.0);
    // Each square is 10 kg with 10/6 kg·m² of its own, and the centre is at (5/6, 5/6).
    let inertia = 5.0 + 10.0 * (2.0 + 5.0 + 5.0) / 9.0;
    sketch.expect("ell.x", &at(1.0), 6.0 - 5.0 / 6.0, 1e-12).expect("ell.y", &at(1.0), 5.0 / 6.0, 1e-12);
    sketch
        .expect("momentum.x", &at(1.0), 30.0, 1e-12)
        .expect("energy.rotation", &at(1.0), 2.0 * inertia, 1e-11)
        .check();
}

#[test]
fn a_force_acts_at_a_point_given_from_the_position() {
    let mut sketch = Sketch::new(0.001);
    sketch.gravity = 0.0;
    sketch.polygon("ell", &ELL).with("inertia = 1");
    sketch
        .append("[[forces]]\nbody = 'ell'\nforce = [0, 6]\nat = [0, 0]")
        .expect("ell.spin", &at(0.001), -0.005, 1e-7)
        .check();
}

#[test]
fn a_rectangle_topples_just_as_a_box_does() {
    let ending = |is_polygon: bool| {
        let mut sketch = Sketch::new(2.0);
        sketch.surface(0.3, 0.2, 0.4).plane("floor");
        let body = if is_polygon {
            sketch.polygon("body", &[[-0.1, -0.75], [0.1, -0.75], [0.1, 0.0], [0.1, 0.75], [-0.1, 0.75]])
        } else {
            sketch.block("body", 0.2, 1.5)
        };
        body.hinged([0.1, -0.75], -15.0);
        sketch.read("body.x", 2.0)
    };
    assert!((ending(true) - ending(false)).abs() < 1e-9);
}

#[test]
fn a_concave_body_pivots_about_a_corner_that_its_pieces_share() {
    // A dart, whose tip is where any cut into convex pieces ends. Its centre is at (0, 1).
    let dart = [[0.0, 0.0], [1.0, 2.0], [0.0, 1.0], [-1.0, 2.0]];
    let (mut sketch, lean) = (Sketch::new(1.0), 10_f64.to_radians());
    sketch.surface(2.0, 2.0, 0.0).plane("floor");
    sketch.polygon("dart", &dart).at(0.0, 0.2).angle(-10.0).mass(1.0).with("inertia = 0.5");
    let landed = (0.4 * G).sqrt() * lean.sin() / 1.5;
    sketch.expect("dart.spin", &after("impact", "dart/floor", 1), -landed, 1e-9);
    sketch
        .expect("dart/floor.pivoting", &at(0.5), 1.0, 0.0)
        .expect("dart/floor.slip_distance", &at(0.5), 0.0, 1e-9)
        .check();
}

#[test]
fn a_ball_rests_in_a_notch_and_slides_over_the_seams_inside_a_polygon() {
    under_each_model(3.0, |sketch, within| {
        sketch
            .surface(0.0, 0.0, 0.0)
            .polygon("cup", &[[-2.0, 0.0], [2.0, 0.0], [2.0, 3.0], [0.0, 1.0], [-2.0, 3.0]])
            .fixed();
        sketch.ball("ball", 0.5).at(0.0, 2.5);
        sketch
            .polygon(
                "comb",
                &[[5.0, 0.0], [6.0, -2.0], [7.0, -0.3], [8.0, -2.0], [9.0, -0.3], [10.0, -2.0], [11.0, 0.0]],
            )
            .fixed();
        sketch.block("crate", 0.4, 0.2).at(5.5, 0.1).moving(1.5, 0.0);
        sketch.expect("ball.y", &at(3.0), 1.0 + 0.5_f64.sqrt(), 0.1 * within).expect(
            "crate.vx",
            &until(3.0),
            1.5,
            within,
        );
    });
}

#[test]
fn a_block_slides_down_a_free_wedge_as_the_textbook_says() {
    let (mut sketch, (sin, cos)) = (Sketch::new(0.5), (0.6, 0.8));
    sketch.surface(0.0, 0.0, 0.0).plane("floor");
    sketch.polygon("wedge", &[[0.0, 0.0], [4.0, 0.0], [4.0, 3.0]]).mass(4.0);
    sketch.block("block", 0.5, 0.2).at(2.8 - 0.1 * sin, 2.1 + 0.1 * cos).angle(0.75_f64.atan().to_degrees()).mass(1.0);
    sketch.expect("wedge.ax", &until(0.5), G * sin * cos / (4.0 + sin * sin), 1e-9).check();
}

#[test]
fn a_bad_outline_is_refused_with_its_cause() {
    let cases: [(&[[f64; 2]], &str); 4] = [
        (&[[0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [0.0, 1.0]], "from point 1 to 2 meets the side from point 3 to 4"),
        (&[[0.0, 0.0], [2.0, 0.0], [2.0, 2.0], [1.0, 0.0], [0.0, 2.0]], "crosses itself"),
        (&[[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]], "no area"),
        (&[[0.0, 0.0], [1.0, 1.0]], "at least 3"),
    ];
    for (points, cause) in cases {
        let mut sketch = Sketch::new(1.0);
        sketch.polygon("bad", points);
        assert!(pivotlab::Scene::parse(&sketch.text()).unwrap_err().to_string().contains(cause), "{cause}");
    }
}
