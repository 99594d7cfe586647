//! Files.

use egui::Key;

use super::user::User;
use crate::Scene;

#[test]
fn a_drawn_scene_is_saved_as_a_test_and_runs_the_same_when_reopened() {
    let (mut user, folder) = (User::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("drawn.toml");
    user.click("Plane tool").drag([-3.5, 1.5], [-1.0, 0.0]).click("Box tool").drag([-2.5, 3.0], [-2.0, 2.0]);
    user.click("Sphere tool").click_at([1.0, 2.0]).click("Play or pause").play_until(10.0).wait();
    assert!(user.read("box/ramp.impacts") > 0.0);
    let run = |user: &User| {
        (
            user.app()
                .playback
                .snapshot
                .recording
                .checkpoints
                .iter()
                .map(|state| state.frames.clone())
                .collect::<Vec<_>>(),
            user.plotted("box.speed"),
        )
    };
    let before = run(&user);

    user.click("File").click("Save As Test…").answer_path(&path);
    assert!(!user.app().session.is_modified());
    user.control(Key::N).open(&path);
    assert_eq!(run(&user), before);
    let scene = Scene::load(&path).unwrap();
    scene.check().unwrap().assert_passed();
    assert!(!scene.with("materials.default.kinetic_friction", 0.39).unwrap().check().unwrap().passed());
}

#[test]
fn work_is_not_discarded_without_a_question() {
    let (mut user, folder) = (User::new(), tempfile::tempdir().unwrap());
    let drawn = user.key(Key::B).key(Key::Enter).text();
    assert_eq!(user.control(Key::N).click("Cancel").text(), drawn);

    std::fs::write(folder.path().join("bad.toml"), "format = 1\ntitel = 'x'\n").unwrap();
    user.control(Key::O).click("Discard").answer_path(&folder.path().join("bad.toml"));
    assert!(user.sees("bad.toml:2:1") && user.sees("did you mean `title`?"));
    user.click("Close").control(Key::S).answer_path(&folder.path().join("no such folder/a.toml"));
    assert!(user.sees("cannot save"));
    user.click("Save elsewhere…").answer_path(&folder.path().join("nor this/a.toml"));
    assert_eq!(user.click("Close").text(), drawn);

    user.control(Key::N).click("Save").answer_path(&folder.path().join("bad.toml")).click("Replace");
    assert_eq!(std::fs::read_to_string(folder.path().join("bad.toml")).unwrap(), drawn);
    assert_eq!(user.scene().0.bodies.len(), 1, "the new scene follows the save");
}

#[test]
fn every_example_opens_playing() {
    for example in crate::app::examples::EXAMPLES {
        let mut user = User::new();
        user.command(example.title());
        assert_eq!(user.scene().title(), example.title());
        assert!(user.app().playback.is_playing && !user.scene().0.notes.is_empty());
    }
}

fn wait_until(user: &mut User, is_done: impl Fn(&User) -> bool) {
    for _ in 0..3000 {
        if is_done(user.wait()) {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    panic!("it never happened");
}

#[test]
fn a_file_that_another_program_changes_is_reloaded_or_asked_about() {
    let (mut user, folder) = (User::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("a b.ü.toml");
    let change = |text: &str| std::fs::write(&path, text).unwrap();
    change("title = 'one'");
    user.open(&path);
    change("title = 'second'");
    wait_until(&mut user, |user| user.scene().title() == "second");
    assert!(!user.app().session.is_modified());

    let mine = user.key(Key::B).key(Key::Enter).text();
    change("title = 'the third'");
    wait_until(&mut user, |user| user.sees("Another program has changed"));
    assert_eq!(user.click("Reload").scene().title(), "the third");
    assert_eq!(user.control(Key::Z).text(), mine);

    change("titel = 'half done'");
    wait_until(&mut user, |user| user.sees("not reloaded"));
    assert!(user.control(Key::S).sees("another program has made") && user.text() == mine);
    user.click("Replace");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), mine);
}

#[test]
fn unsaved_work_is_offered_after_a_crash_and_only_then() {
    let folder = tempfile::tempdir().unwrap();
    let launch = || {
        let mut user = User::new();
        user.harness.state_mut().as_mut().unwrap().start_recovery(folder.path().join("recovery"));
        user.wait();
        user
    };
    let (mut crashing, path) = (launch(), folder.path().join("mine.toml"));
    let work = crashing.control(Key::S).answer_path(&path).key(Key::B).key(Key::Enter).text();
    wait_until(&mut crashing, |_| {
        std::fs::read_dir(folder.path().join("recovery")).is_ok_and(|entries| entries.count() == 2)
    });
    assert!(!launch().sees("Recover"), "its editor is still running");
    drop(crashing);

    launch().click("Ask next time");
    assert_eq!(launch().click("Recover").text(), work);
    launch().click("Recover").control(Key::S);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), work);
    assert!(!launch().sees("Recover"));

    launch().open(&path).key(Key::S).key(Key::Enter);
    std::fs::write(&path, "title = 'changed meanwhile'").unwrap();
    let mut user = launch();
    wait_until(user.click("Recover"), |user| user.sees("Another program has changed"));
    assert_eq!(user.click("Reload").scene().title(), "changed meanwhile");
    drop(user);

    launch().key(Key::B).key(Key::Enter).control(Key::Q).click("Discard");
    assert_eq!(std::fs::read_dir(folder.path().join("recovery")).unwrap().count(), 0);
}
