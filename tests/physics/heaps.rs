//! Random heaps: whatever is dropped, the laws hold.

use fastrand::Rng;
use pivotlab::Run;

use crate::bounds::Extremes;
use crate::sketch::{Draw, Sketch, turned};

/// Adds 2 to 30 boxes and spheres on a loose grid, and returns how many and how wide it is.
fn scatter(sketch: &mut Sketch, random: &mut Rng, speed: f64) -> (usize, f64) {
    let (count, columns) = (random.usize(2..=30), random.usize(2..=6));
    let (mass_ratio, friction) = (
        random.scale_between(1.0, 1000.0).max(if random.u8(..4) == 0 { 1000.0 } else { 1.0 }),
        random.between(0.0, 2.0),
    );
    let bounce = [0.0, 1.0, random.f64(), random.f64()][random.usize(..4)];
    let is_uniform = random.bool();
    for index in 0..count {
        let name = format!("b{index}");
        let body = match random.bool() {
            true => sketch.block(&name, random.between(0.1, 0.6), random.between(0.1, 0.6)),
            false => sketch.ball(&name, random.between(0.08, 0.4)),
        };
        let holding = if is_uniform { friction } else { random.between(0.0, 2.0) };
        let [x, y] = [index % columns, index / columns].map(|cell| cell as f64 + 0.5 + random.between(-0.07, 0.07));
        body.at(x, y).angle(random.between(-180.0, 180.0)).spin(random.between(-3.0, 3.0));
        body.moving(random.between(-1.0, 1.0) - speed * x, random.between(-1.0, 1.0) - speed * y);
        body.mass(random.scale_between(1.0, mass_ratio));
        body.surface(holding, holding * random.between(0.5, 1.0), if is_uniform { bounce } else { random.f64() });
    }
    (count, columns as f64)
}

/// Its walls are thin, so that anything that tunnelled would be found outside.
fn bin(sketch: &mut Sketch, width: f64) {
    sketch.block("floor", width + 2.0, 0.02).at(width / 2.0, -0.01).fixed();
    sketch.block("left", 0.02, 2000.0).at(-0.01, 1000.0).fixed();
    sketch.block("right", 0.02, 2000.0).at(width + 0.01, 1000.0).fixed();
}

fn heap(seed: u64) -> (Sketch, usize, f64) {
    let (mut random, mut sketch) = (Rng::with_seed(seed), Sketch::new(4.0));
    let (count, width) = scatter(&mut sketch, &mut random, 0.0);
    let friction = random.between(0.0, 2.0);
    sketch.surface(friction, 0.8 * friction, random.f64());
    bin(&mut sketch, width);
    (sketch, count, width)
}

/// Up to ten polygons, most of them not convex, and spheres, with joints of every kind among them.
fn jointed_heap(seed: u64) -> (Sketch, usize, f64) {
    let (mut random, mut sketch) = (Rng::with_seed(seed), Sketch::new(3.0));
    let (count, friction) = (random.usize(2..=10), random.between(0.0, 1.5));
    sketch.surface(friction, 0.8 * friction, random.f64());
    bin(&mut sketch, 3.0);
    let place = |index: usize| [index % 3, index / 3].map(|cell| cell as f64 + 0.5);
    for index in 0..count {
        let (name, corners) = (format!("b{index}"), random.u32(3..=7));
        let corner =
            |corner: u32| turned([random.between(0.15, 0.45), 0.0], 360.0 * f64::from(corner) / f64::from(corners));
        let points: Vec<[f64; 2]> = (0..corners).map(corner).collect();
        let body = if random.u8(..4) == 0 {
            sketch.ball(&name, random.between(0.1, 0.4))
        } else {
            sketch.polygon(&name, &points)
        };
        body.at(place(index)[0], place(index)[1]).mass(random.scale_between(1.0, 30.0));
        body.moving(random.between(-1.0, 1.0), random.between(-1.0, 1.0)).spin(random.between(-3.0, 3.0));

        let other = index.checked_sub(1).filter(|_| index % 3 > 0 && random.u8(..4) > 0);
        let (theirs, origin) = other.map_or(("world".into(), [0.0; 2]), |other| (format!("b{other}"), place(other)));
        let own = [random.between(-0.1, 0.1), random.between(-0.1, 0.1)];
        let shared = [0, 1].map(|axis| place(index)[axis] + own[axis] - origin[axis]);
        let apart = if other.is_some() { [0.0; 2] } else { [shared[0] + 0.3, shared[1] + 0.8] };
        match random.u8(..9) {
            0 => sketch.joint("pin", [&name, &theirs], [own, shared], ""),
            1 if other.is_some() => sketch.joint("weld", [&name, &theirs], [own, shared], ""),
            2 => sketch.joint("slider", [&name, &theirs], [own, shared], "axis = [0.3, 1]"),
            3 => sketch.joint("rod", [&name, &theirs], [own, apart], ""),
            4 => sketch.joint("rope", [&name, &theirs], [own, apart], "length = 1.3"),
            5 => sketch.joint(
                "spring",
                [&name, &theirs],
                [own, apart],
                &format!("stiffness = 300\ndamping = {}", random.f64()),
            ),
            _ => &mut sketch,
        };
    }
    (sketch, count, 3.0)
}

fn survey(seeds: std::ops::Range<u64>, heap: fn(u64) -> (Sketch, usize, f64)) {
    let (mut faults, mut approximate, mut worst_of_all) = (Vec::new(), Vec::new(), Extremes::default());
    for seed in seeds.clone() {
        let (sketch, count, width) = heap(seed);
        let (worst, run) = Extremes::of(&sketch.scene());
        let is_inside = |body: usize| {
            (0.0..width).contains(&run.probe(&format!("b{body}.x")).unwrap())
                && run.probe(&format!("b{body}.y")).unwrap() > 0.0
        };
        if !worst.is_within_bounds() || !(0..count).all(is_inside) {
            faults.push(format!("seed {seed}: {worst:?}"));
        }
        if worst.was_approximate {
            approximate.push(seed);
        } else {
            worst_of_all.penetration = worst_of_all.penetration.max(worst.penetration);
        }
        (worst_of_all.rise, worst_of_all.error) =
            (worst_of_all.rise.max(worst.rise), worst_of_all.error.max(worst.error));
    }
    println!("seeds {seeds:?}: approximate {approximate:?}; worst {worst_of_all:?}");
    assert!(faults.is_empty(), "{faults:#?}");
    assert!(approximate.len() * 100 <= seeds.count(), "not exact: {approximate:?}");
}

#[test]
fn heaps_keep_energy_and_stay_apart() {
    survey(0..32, heap);
}

#[test]
fn polygons_and_joints_keep_energy_and_stay_apart() {
    survey(0..32, jointed_heap);
}

/// `HEAP_SEEDS=100..2100 cargo test --test physics many_heaps -- --ignored --nocapture`, with `JOINTED=1` for the others.
#[test]
#[ignore = "takes many minutes"]
fn many_heaps_keep_energy_and_stay_apart() {
    let seeds = std::env::var("HEAP_SEEDS").unwrap_or_else(|_| "100..2100".into());
    let (from, to) = seeds.split_once("..").expect("HEAP_SEEDS=FROM..TO");
    survey(
        from.parse().unwrap()..to.parse().unwrap(),
        if std::env::var_os("JOINTED").is_some() { jointed_heap } else { heap },
    );
}

#[test]
fn free_bodies_keep_their_momentum() {
    let mut impacts = 0.0;
    for seed in 0..40 {
        let (mut random, mut sketch) = (Rng::with_seed(seed), Sketch::new(2.0));
        sketch.gravity = 0.0;
        scatter(&mut sketch, &mut random, 1.5);
        let mut run = sketch.scene().run().unwrap();
        let momentum = |run: &Run| ["x", "y", "angular"].map(|part| run.probe(&format!("momentum.{part}")).unwrap());
        let start = momentum(&run);
        let size: f64 = start.iter().map(|part| part.abs()).sum();
        run.advance_to(2.0).unwrap();
        for ((was, is), share) in start.into_iter().zip(momentum(&run)).zip([1e-12, 1e-12, 1e-7]) {
            assert!((was - is).abs() <= share * size, "seed {seed}: {was} became {is}");
        }
        impacts += run.probe("impacts").unwrap();
    }
    assert!(impacts > 1000.0, "the bodies hardly met");
}

#[test]
fn the_same_bits_come_out_however_the_run_is_watched() {
    for seed in 0..8 {
        let (sketch, count, _) = heap(seed);
        let ending = |mut run: Run| {
            run.advance_to(1.5).unwrap();
            let probes = (0..count).flat_map(|body| ["x", "y", "angle", "spin"].map(|part| format!("b{body}.{part}")));
            let bits: Vec<u64> =
                probes.chain(["energy.error".into()]).map(|probe| run.probe(&probe).unwrap().to_bits()).collect();
            (bits, format!("{:?}", run.events()))
        };
        let plain = ending(sketch.scene().run().unwrap());
        assert_eq!(plain, ending(sketch.scene().run().unwrap()), "seed {seed}: a second run");

        let (mut watched, mut random) = (sketch.scene().run().unwrap(), Rng::with_seed(seed));
        while watched.time() < 1.0 {
            watched.advance_to(watched.time() + random.between(0.0, 0.05)).unwrap();
            watched.probe("b0/floor.normal_force").unwrap();
        }
        assert_eq!(plain, ending(watched.clone()), "seed {seed}: a copy");
        assert_eq!(plain, ending(watched), "seed {seed}: sampled between steps");
    }
}
