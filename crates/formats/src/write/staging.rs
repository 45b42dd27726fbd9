//! Builds an export out of sight, and puts it in place only once it is whole.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Component, Path, PathBuf},
};

use tempfile::TempDir;

use crate::Error;

/// Lists the files of an exported folder, so that the next export there replaces just those.
const FILE_LIST: &str = ".clausa-export";

/// A hidden folder on the destination's file system, removed when this is dropped.
pub struct Staging {
    folder: TempDir,
    out: PathBuf,
    overwrite: bool,
}

impl Staging {
    pub fn new(out: &Path, is_folder: bool, overwrite: bool) -> Result<Self, Error> {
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
        let mut builder = tempfile::Builder::new();
        let folder = builder.prefix(".clausa-unfinished-").tempdir_in(home);
        let folder = folder.map_err(|cause| Error::writing(&out)(cause.kind().into()))?;
        fs::create_dir(folder.path().join("new")).map_err(Error::writing(&out))?;
        Ok(Self { folder, out, overwrite })
    }

    /// Where a writer puts its files: a folder's contents, or a file and those that go beside it.
    pub fn root(&self) -> PathBuf {
        self.folder.path().join("new")
    }

    pub fn out(&self) -> &Path {
        &self.out
    }

    /// Puts the staged files beside each other, and returns their paths, `out` first.
    pub fn commit_files(self) -> Result<Vec<PathBuf>, Error> {
        let mut names = Vec::from_iter(self.staged()?);
        names.sort_by_key(|name| Some(name.as_os_str()) == self.out.file_name());
        self.swap(parent(&self.out), &names, &[])?;
        Ok(names.iter().rev().map(|name| self.out.with_file_name(name)).collect())
    }

    pub fn commit_folder(self) -> Result<Vec<PathBuf>, Error> {
        let mut names = self.staged()?;
        let list: String = names.iter().map(|name| format!("{}\n", name.display())).collect();
        save(&self.root().join(FILE_LIST), list.as_bytes()).map_err(Error::writing(&self.out))?;
        if self.out.is_dir() {
            names.insert(FILE_LIST.into());
            let earlier = fs::read_to_string(self.out.join(FILE_LIST)).unwrap_or_default();
            let is_inside =
                |name: &PathBuf| name.components().all(|part| matches!(part, Component::Normal(_)));
            let stale = earlier
                .lines()
                .map(PathBuf::from)
                .filter(|name| is_inside(name) && !names.contains(name));
            let stale: Vec<_> = stale.filter(|name| self.out.join(name).is_file()).collect();
            self.swap(&self.out, &Vec::from_iter(names), &stale)?;
        } else {
            fs::rename(self.root(), &self.out).map_err(Error::writing(&self.out))?;
        }
        Ok(vec![self.out])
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

    /// Moves `new` into `home` and `stale` out of it. A failure puts everything back.
    fn swap(&self, home: &Path, new: &[PathBuf], stale: &[PathBuf]) -> Result<(), Error> {
        for name in new.iter().chain(stale) {
            let path = home.join(name);
            let mut folders =
                name.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty());
            if folders.any(|folder| home.join(folder).is_symlink()) || path.is_dir() {
                let cause = "a folder or a link is in the way; move it, or export somewhere else";
                return Err(Error::invalid(path.display(), cause));
            } else if !self.overwrite && path.symlink_metadata().is_ok() {
                return Err(Error::Exists(path));
            }
        }
        let mut moved: Vec<(PathBuf, PathBuf)> = Vec::new();
        let mut apply = || -> io::Result<()> {
            let mut shift = |from: PathBuf, to: PathBuf| {
                fs::create_dir_all(parent(&to))?;
                fs::rename(&from, &to).map(|()| moved.push((from, to)))
            };
            // One file replaces its predecessor in a single step, and needs no way back.
            let aside = stale.iter().chain(if new.len() > 1 { new } else { &[] });
            for (index, name) in
                aside.enumerate().filter(|(_, name)| home.join(name).symlink_metadata().is_ok())
            {
                shift(home.join(name), self.folder.path().join(index.to_string()))?;
            }
            new.iter().try_for_each(|name| shift(self.root().join(name), home.join(name)))
        };
        if let Err(cause) = apply() {
            for (from, to) in moved.iter().rev() {
                let _ = fs::rename(to, from);
            }
            return Err(Error::writing(&self.out)(cause));
        }
        for folder in
            stale.iter().filter_map(|name| name.parent()).filter(|f| !f.as_os_str().is_empty())
        {
            // This fails, as it should, where the folder still holds anything.
            let _ = fs::remove_dir(home.join(folder));
        }
        Ok(())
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
