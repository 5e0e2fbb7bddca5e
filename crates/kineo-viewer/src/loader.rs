//! The thread that opens an input, watches its files, and builds the flipbook that the edits ask for.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use eframe::egui::{ColorImage, Context};
use kineo::check::{self, Finding};
use kineo::edit::{self, Changes};
use kineo::read::{self, Content, OpenedFlipbook, Options};
use kineo::{Flipbook, Input, Sheet};

use crate::lens::{self, Lens};

/// Asking the files is a few system calls, and works on network drives and through any kind of save.
const WATCH_EVERY: Duration = Duration::from_millis(300);

/// What the interface wants to show. A later wish replaces any that haven't been started.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Wish {
    pub options: Options,
    pub changes: Changes,
    pub lens: Lens,
}

/// An input as its files have it. Frames have been put on a sheet.
pub(crate) struct Loaded {
    pub input: Input,
    /// Where its keys can be saved.
    pub file: Option<PathBuf>,
    /// Whether its files hold frames, so that it has no grid of its own.
    pub is_sequence: bool,
}

impl Loaded {
    pub(crate) fn flipbook(&self) -> Option<&OpenedFlipbook> {
        if let Content::Flipbook(opened) = &self.input.content { Some(opened) } else { None }
    }
}

/// A flipbook with the edits.
pub(crate) struct Built {
    pub opened: OpenedFlipbook,
    /// Through the lens.
    pub seen: Flipbook,
    /// What an onion skin shows, if the lens has one.
    pub ghost: Option<Flipbook>,
    pub preview: Arc<ColorImage>,
}

pub(crate) enum News {
    Loaded(Arc<Loaded>),
    Built(Arc<Built>),
    Checked(Vec<Finding>),
    /// The wish with this number is done with, and why it failed if it did.
    Done(u64, Option<String>),
}

/// It ends when this is dropped.
pub(crate) struct Loader {
    pub wishes: Sender<(u64, Wish)>,
    pub news: Receiver<News>,
    /// What to wake when there is news.
    pub context: Arc<OnceLock<Context>>,
}

impl Loader {
    pub(crate) fn start(paths: Vec<PathBuf>, wish: Wish) -> Self {
        let ((wishes, inbox), (outbox, news), context) =
            (mpsc::channel(), mpsc::channel(), Arc::default());
        let worker = Worker {
            paths,
            outbox,
            context: Arc::clone(&context),
            loaded: None,
            stamps: Vec::new(),
            built: None,
        };
        std::thread::spawn(move || worker.serve(&inbox, wish));
        Self { wishes, news, context }
    }
}

type Stamp = (PathBuf, Option<(SystemTime, u64)>);

fn stamp(path: PathBuf) -> Stamp {
    let state = path.metadata().ok().and_then(|it| Some((it.modified().ok()?, it.len())));
    (path, state)
}

struct Worker {
    paths: Vec<PathBuf>,
    outbox: Sender<News>,
    context: Arc<OnceLock<Context>>,
    /// The last that opened.
    loaded: Option<Arc<Loaded>>,
    stamps: Vec<Stamp>,
    built: Option<(Lens, Arc<Built>)>,
}

impl Worker {
    fn tell(&self, news: News) {
        _ = self.outbox.send(news);
        self.context.get().inspect(|context| context.request_repaint());
    }

    fn serve(mut self, inbox: &Receiver<(u64, Wish)>, first: Wish) {
        let (mut number, mut wish, mut fault) = (0, first, None);
        let mut must_load = true;
        loop {
            if must_load {
                fault = self.load(&wish.options).err();
            }
            let unbuilt = self.build(&wish).err().map(|error| error.to_string());
            // Checking takes longer than a drag leaves between two wishes.
            let mut next = inbox.try_iter().last();
            if let (None, Some((_, built))) = (&next, &self.built) {
                self.tell(News::Checked(check::findings_in_opened(&built.opened)));
            }
            self.tell(News::Done(number, fault.clone().or(unbuilt)));
            must_load = false;
            while next.is_none() && !must_load {
                match inbox.recv_timeout(WATCH_EVERY) {
                    Ok(received) => next = Some(inbox.try_iter().last().unwrap_or(received)),
                    Err(RecvTimeoutError::Timeout) => {
                        must_load =
                            self.stamps.iter().any(|known| stamp(known.0.clone()) != *known);
                    }
                    Err(RecvTimeoutError::Disconnected) => return,
                }
            }
            if let Some(next) = next {
                must_load = next.1.options != wish.options;
                (number, wish) = next;
            }
        }
    }

    fn load(&mut self, options: &Options) -> Result<(), String> {
        // Stamped before they are read, so that a save meanwhile is seen.
        let known = self.stamps.drain(..).map(|(path, _)| path);
        let given = self.paths.iter().flat_map(|path| [path.clone(), read::sidecar_path(path)]);
        self.stamps = known
            .chain(given)
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .map(stamp)
            .collect();

        let mut input = options.open_all(&self.paths).map_err(|failure| failure.to_string())?;
        let watched: std::collections::HashSet<_> =
            self.stamps.iter().map(|it| it.0.clone()).collect();
        self.stamps
            .extend(input.files.iter().filter(|it| !watched.contains(*it)).cloned().map(stamp));
        let (file, mut is_sequence) = (edit::flipbook_file(&input), false);
        if let Content::Sequence(frames) = &input.content {
            let opened = frames.to_flipbook(&input.path).map_err(|failure| failure.to_string())?;
            (input.content, is_sequence) = (Content::Flipbook(opened.into()), true);
        }
        let loaded = Arc::new(Loaded { input, file, is_sequence });
        self.tell(News::Loaded(Arc::clone(&loaded)));
        (self.loaded, self.built) = (Some(loaded), None);
        Ok(())
    }

    fn build(&mut self, Wish { changes, lens, .. }: &Wish) -> kineo::Result<()> {
        let Some(base) = self.loaded.as_ref().and_then(|loaded| loaded.flipbook()) else {
            return Ok(());
        };
        // Starting from the last build keeps its sheet, and so what the GPU holds of it.
        let latest = self.built.as_ref().map_or(base, |(_, built)| &built.opened);
        let opened = latest.with_keys(changes.applied_to(&base.spec)?)?;
        let look =
            |flipbook: &Flipbook| (Arc::as_ptr(flipbook.sheet()), flipbook.material().color_space);
        let reusable = self.built.as_ref().filter(|(earlier, built)| {
            earlier == lens && look(&built.opened.flipbook) == look(&opened.flipbook)
        });
        let (sheet, preview): (Arc<Sheet>, _) = match reusable {
            Some((_, built)) => (Arc::clone(built.seen.sheet()), Arc::clone(&built.preview)),
            None => {
                let sheet = lens.sheet(&opened.flipbook)?;
                (Arc::clone(&sheet), lens::preview(&sheet).into())
            }
        };
        let pale = match reusable.and_then(|(_, built)| built.ghost.as_ref()) {
            Some(ghost) => Some(Arc::clone(ghost.sheet())),
            None => lens.has_onion_skin.then(|| lens::paled(&sheet)).transpose()?.map(Arc::new),
        };
        let ghost = pale.map(|pale| lens.flipbook(&opened.flipbook, pale)).transpose()?;
        let seen = lens.flipbook(&opened.flipbook, sheet)?;
        let built = Arc::new(Built { seen, ghost, opened, preview });
        self.tell(News::Built(Arc::clone(&built)));
        self.built = Some((*lens, built));
        Ok(())
    }
}
