//! Builds an export out of sight, and puts it in place only once it is whole.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Component, MAIN_SEPARATOR, Path, PathBuf},
};

use tempfile::TempDir;

use crate::Error;

/// Lists the files of an exported folder, so that the next export there replaces just those.
const FILE_LIST: &str = ".clausa-export";

pub const CARD: &str = "README.md";
pub const CITATION: &str = "CITATION.cff";
pub const CHANGES: &str = "CHANGES.md";
const ENCLOSED: [&str; 3] = [CARD, CITATION, CHANGES];

const PREFIX: &str = ".clausa-unfinished-";

/// A hidden folder on the destination's file system, removed when this is dropped.
pub struct Staging {
    /// Tells another export that this folder was not left by one that was killed. It is dropped
    /// first, since not every system removes a file that is open.
    _lock: File,
    folder: TempDir,
    out: PathBuf,
    is_folder: bool,
    overwrite: bool,
    is_withdrawn: bool,
}

/// What putting one part in place takes.
#[derive(Default)]
struct Change {
    /// The earlier export's files, each with a place for it in the staging folder.
    old: Vec<(PathBuf, PathBuf)>,
    new: Vec<(PathBuf, PathBuf)>,
    /// What to tell the user was written.
    paths: Vec<PathBuf>,
    /// Folders to remove if that leaves them empty, the inner ones first.
    emptied: Vec<PathBuf>,
}

/// Puts every part in place, or on a failure none. All old files go before any new one comes, so
/// not even a kill leaves some of each.
pub fn commit(parts: Vec<Staging>) -> Result<Vec<PathBuf>, Error> {
    let changes: Vec<_> = parts.iter().map(Staging::change).collect::<Result<_, _>>()?;
    let mut old: Vec<_> = changes.iter().flat_map(|change| &change.old).collect();
    let new: Vec<_> = changes.iter().flat_map(|change| &change.new).collect();
    // One file replaces its predecessor in a single step.
    if let [(_, only)] = new[..] {
        old.retain(|(path, _)| path != only);
    }
    let moves = [old, new].concat();
    for (done, (from, to)) in moves.iter().enumerate() {
        if let Err(cause) = fs::create_dir_all(parent(to)).and_then(|()| fs::rename(from, to)) {
            moves[..done].iter().rev().for_each(|(from, to)| drop(fs::rename(to, from)));
            return Err(Error::writing(&parts[0].out)(cause));
        }
    }
    drop(parts);
    for folder in changes.iter().flat_map(|change| &change.emptied) {
        // This fails, as it should, where the folder still holds anything.
        let _ = fs::remove_dir(folder);
    }
    Ok(changes.into_iter().flat_map(|change| change.paths).collect())
}

impl Staging {
    pub(crate) fn new(out: &Path, is_folder: bool, overwrite: bool) -> Result<Self, Error> {
        let refuse = |cause: &str| Err(Error::invalid(out.display(), cause));
        // Following a link here means that the link itself is never replaced.
        let out = match out.canonicalize() {
            Ok(real) if out.is_symlink() || out.file_name().is_none() => real,
            _ => out.to_owned(),
        };
        let is_empty_folder = fs::read_dir(&out).is_ok_and(|mut listing| listing.next().is_none());
        if out.is_dir() && !is_folder {
            return refuse("it is a folder, and this format is one file; add a file's name");
        } else if out.exists() && !out.is_dir() && is_folder {
            return refuse("it is a file, and this format is a folder; choose another name");
        } else if out.exists() && !out.is_dir() && !out.is_file() {
            return refuse("it is a device or a pipe; export to a file");
        } else if out.symlink_metadata().is_ok() && !is_empty_folder && !overwrite {
            return Err(Error::Exists(out));
        }
        let home = if out.is_dir() { &out } else { parent(&out) };
        if !home.is_dir() {
            return refuse("the folder that it would be in does not exist; make that first");
        }
        [home, parent(&out)].into_iter().for_each(remove_abandoned);
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(home);
        let folder = folder.map_err(|cause| Error::writing(&out)(cause.kind().into()))?;
        let lock = File::create(folder.path().join("lock")).map_err(Error::writing(&out))?;
        // On a file system without locks, nothing is ever taken for abandoned.
        lock.lock().ok();
        fs::create_dir(folder.path().join("new")).map_err(Error::writing(&out))?;
        Ok(Self { _lock: lock, folder, out, is_folder, overwrite, is_withdrawn: false })
    }

    /// Makes it a part that is not written, and only takes away an earlier export's.
    pub fn withdraw(&mut self) {
        self.is_withdrawn = true;
    }

    /// Adds a file that describes the export, such as `CITATION.cff`. It goes into a folder, and
    /// beside a file as `NAME.EXT.citation.cff`.
    pub fn enclose(&self, name: &str, contents: &[u8]) -> Result<(), Error> {
        let name = match self.out.file_name() {
            Some(file) if !self.is_folder => beside(file.as_ref(), name),
            _ => name.into(),
        };
        save(&self.root().join(name), contents).map_err(Error::writing(&self.out))
    }

    /// Where a writer puts its files: a folder's contents, or a file and those that go beside it.
    pub(crate) fn root(&self) -> PathBuf {
        self.folder.path().join("new")
    }

    pub(crate) fn out(&self) -> &Path {
        &self.out
    }

    fn change(&self) -> Result<Change, Error> {
        let mut names = Vec::from_iter(self.staged()?);
        let (home, mut earlier) = if self.is_folder {
            let line =
                |name: &PathBuf| format!("{}\n", name.display()).replace(MAIN_SEPARATOR, "/");
            let list: String = names.iter().map(line).collect();
            save(&self.root().join(FILE_LIST), list.as_bytes())
                .map_err(Error::writing(&self.out))?;
            names.push(FILE_LIST.into());
            let earlier = fs::read_to_string(self.out.join(FILE_LIST)).unwrap_or_default();
            let is_inside =
                |name: &PathBuf| name.components().all(|part| matches!(part, Component::Normal(_)));
            (&*self.out, Vec::from_iter(earlier.lines().map(PathBuf::from).filter(is_inside)))
        } else {
            names.sort_by_key(|name| Some(name.as_os_str()) == self.out.file_name());
            // An earlier export's card would be taken for this one's.
            let file = self.out.file_name().filter(|_| self.overwrite).map(Path::new);
            let earlier = file.into_iter().flat_map(|file| ENCLOSED.map(|name| beside(file, name)));
            (parent(&self.out), earlier.collect())
        };
        earlier.retain(|name| home.join(name).is_file());
        let mut change = Change::default();
        for name in BTreeSet::from_iter(names.iter().chain(&earlier)) {
            let path = home.join(name);
            let mut folders =
                name.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty());
            if folders.any(|folder| home.join(folder).is_symlink()) || path.is_dir() {
                let cause = "a folder or a link is in the way; move it, or export somewhere else";
                return Err(Error::invalid(path.display(), cause));
            } else if path.symlink_metadata().is_err() {
                continue;
            } else if !self.overwrite {
                return Err(Error::Exists(path));
            }
            change.emptied.extend((parent(&path) != home).then(|| parent(&path).to_owned()));
            change.old.push((path, self.folder.path().join(change.old.len().to_string())));
        }
        if self.is_withdrawn {
            change.emptied.extend(self.is_folder.then(|| self.out.clone()));
        } else if self.is_folder && !self.out.is_dir() {
            change.new.push((self.root(), self.out.clone()));
        } else {
            change.new.extend(names.iter().map(|name| (self.root().join(name), home.join(name))));
        }
        change.paths = match self.is_folder {
            _ if self.is_withdrawn => Vec::new(),
            true => vec![self.out.clone()],
            false => names.iter().rev().map(|name| self.out.with_file_name(name)).collect(),
        };
        Ok(change)
    }

    /// Every staged file, relative to the root. Writers nest them one folder deep at most.
    fn staged(&self) -> Result<BTreeSet<PathBuf>, Error> {
        let list = || -> io::Result<_> {
            let mut names = BTreeSet::new();
            for entry in fs::read_dir(self.root())? {
                let entry = entry?;
                let name = PathBuf::from(entry.file_name());
                if entry.file_type()?.is_dir() {
                    for inner in fs::read_dir(entry.path())? {
                        names.insert(name.join(inner?.file_name()));
                    }
                } else {
                    names.insert(name);
                }
            }
            Ok(names)
        };
        list().map_err(Error::writing(&self.out))
    }
}

/// The extension stays, so that exports of one name in two formats each have a card.
fn beside(file: &Path, name: &str) -> PathBuf {
    file.with_added_extension(if name == CARD { "card.md".to_owned() } else { name.to_lowercase() })
}

/// Removes the staging folders of exports that were killed.
fn remove_abandoned(home: &Path) {
    for entry in fs::read_dir(home).into_iter().flatten().flatten() {
        let is_unlocked = || match File::open(entry.path().join("lock")) {
            Ok(lock) => lock.try_lock().is_ok(),
            Err(cause) => cause.kind() == io::ErrorKind::NotFound,
        };
        // The lock is taken before `new` is made.
        if entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.path().join("new").is_dir()
            && is_unlocked()
        {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn create(path: &Path) -> io::Result<BufWriter<File>> {
    fs::create_dir_all(parent(path))?;
    File::create_new(path).map(BufWriter::new)
}

/// Reaches the disk before the rename, so that a power cut can't leave an empty export.
pub fn close(file: BufWriter<File>) -> io::Result<()> {
    file.into_inner()?.sync_all()
}

/// For a folder's many small files, which would take minutes to sync one by one.
pub fn save(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut file = create(path)?;
    file.write_all(contents)?;
    file.flush()
}
