//! A viewer on a scratch folder.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use eframe::egui::accesskit::Role;
use eframe::egui::{Key, Modifiers};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use kineo::write::encode_png;
use kineo::{Flipbook, Image, Size};
use kineo_viewer::{Document, Gpu, Viewer};
use kineo_wgpu::wgpu;
use tempfile::TempDir;

static GPU: LazyLock<Gpu> = LazyLock::new(|| {
    let request = kineo_wgpu::request_adapter().unwrap().request_device(&Default::default());
    let (device, queue) = pollster::block_on(request).unwrap();
    Gpu { device, queue, format: wgpu::TextureFormat::Rgba8Unorm }
});

pub(crate) const KEYS: &str = "# Mine.\nversion = 1\nsheet = './sheet.png'\ngrid = '4x2'\nfps = 10 # slow\n\n[clips.run]\ncells = ['4-7']\n";

pub(crate) struct Window {
    pub harness: Harness<'static, Option<Viewer>>,
    folder: TempDir,
}

impl Window {
    /// Opens `name` among `files`, beside `sheet.png`, whose cell 6 is blank.
    pub(crate) fn with(files: &[(&str, &[u8])], name: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let sheet = Image::from_fn(Size::new(128, 64), |x, y| {
            let (cell, distance) =
                (y / 32 * 4 + x / 32, ((x % 32) as f32 - 16.0).hypot((y % 32) as f32 - 16.0));
            [
                100 + x as u8,
                100 + y as u8,
                50,
                if cell == 6 { 0 } else { (30.0 * (12.0 - distance)) as u8 },
            ]
        });
        std::fs::write(folder.path().join("sheet.png"), encode_png(&sheet)).unwrap();
        files
            .iter()
            .for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
        let path = folder.path().join(name);
        let show = move |ui: &mut eframe::egui::Ui, viewer: &mut Option<Viewer>| {
            let open = || Document::open(vec![path.clone()], Default::default());
            viewer.get_or_insert_with(|| Viewer::new(ui.ctx(), &GPU, open())).show(ui);
        };
        // Tall enough for all of the inspector.
        let harness = Harness::builder()
            .with_size([1280.0, 1200.0])
            .with_step_dt(0.02)
            .build_ui_state(show, None);
        let mut window = Self { harness, folder };
        window.settle();
        window
    }

    /// Opens `sheet.png` with [`KEYS`], paused on its first frame.
    pub(crate) fn new() -> Self {
        let mut window = Self::with(&[("sheet.kineo.toml", KEYS.as_bytes())], "sheet.png");
        window.click("Pause");
        window.click("First frame");
        window
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn viewer(&mut self) -> &mut Viewer {
        self.harness.state_mut().as_mut().unwrap()
    }

    pub(crate) fn flipbook(&mut self) -> &Flipbook {
        self.viewer().document().flipbook().unwrap()
    }

    /// Draws frames until `holds`. The limit only turns a hang into a failure.
    #[track_caller]
    pub(crate) fn until(&mut self, holds: impl Fn(&mut Self) -> bool) {
        for _ in 0..6000 {
            self.harness.step();
            if holds(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        panic!("it never came about");
    }

    pub(crate) fn settle(&mut self) {
        self.harness.run_steps(2);
        self.until(|window| !window.viewer().is_busy());
        self.harness.run_steps(2);
    }

    /// The widget of this name, and not the text beside it.
    #[track_caller]
    pub(crate) fn widget<'a>(&'a self, name: &'a str) -> Node<'a> {
        let mut found = self.harness.get_all_by_label(name);
        found.rfind(|node| node.accesskit_node().role() != Role::Label).expect(name)
    }

    pub(crate) fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    pub(crate) fn click(&mut self, name: &str) {
        self.widget(name).click();
        self.settle();
    }

    #[track_caller]
    pub(crate) fn choose(&mut self, name: &str, choice: &str) {
        self.click(name);
        self.click(choice);
    }

    #[track_caller]
    pub(crate) fn enter(&mut self, name: &str, text: &str) {
        self.click(name);
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.key_press(Key::Backspace);
        self.harness.event(eframe::egui::Event::Text(text.to_owned()));
        self.press(Key::Enter);
    }

    pub(crate) fn press(&mut self, key: Key) {
        self.harness.key_press(key);
        self.settle();
    }
}
