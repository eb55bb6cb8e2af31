package app.coffer.app;

import static java.util.Objects.requireNonNull;

import app.coffer.control.DriveStatus;
import app.coffer.failure.CofferException;
import app.coffer.failure.FsException;
import app.coffer.failure.Reason;
import app.coffer.fs.Name;
import app.coffer.fs.Notice;
import app.coffer.fs.TreePath;
import app.coffer.storage.Kind;
import app.coffer.tasks.Job;
import app.coffer.tasks.JobEvent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Compares the conflicted copies in an unlocked vault with their originals, and settles them by renaming. */
public record Conflicts(Jobs jobs, DriveStatus drive) {
    /** The two sides of a conflict. The original may have been deleted since. */
    public record Versions(JobEvent.Listed copy, JobEvent.@Nullable Listed original) {
        /** Each folder may hold files that the other lacks, so none is ever replaced. */
        public boolean canReplace() {
            return copy.kind() != Kind.FOLDER && (original == null || original.kind() != Kind.FOLDER);
        }
    }

    /** It leaves out copies that are gone or cannot be read. */
    public Map<Notice, Versions> compare(List<Notice> conflicts) throws CofferException {
        var listings = new HashMap<TreePath, Map<String, JobEvent.Listed>>();
        var versions = new HashMap<Notice, Versions>();
        for (var conflict : conflicts) {
            var entries = listings.get(conflict.path().parent());
            if (entries == null) {
                entries = list(conflict.path().parent());
                listings.put(conflict.path().parent(), entries);
            }
            var copy = entries.get(conflict.path().name().text());
            if (copy != null) {
                versions.put(
                        conflict,
                        new Versions(
                                copy, entries.get(originalOf(conflict).name().text())));
            }
        }
        return versions;
    }

    /** Gives the copy an ordinary name beside the original. Nothing is replaced. */
    public void keepBoth(Notice conflict) throws CofferException {
        var folder = conflict.path().parent();
        var entries = list(folder);
        var copy = entries.get(conflict.path().name().text());
        var name = originalOf(conflict).name().text();
        boolean isFolder = copy != null && copy.kind() == Kind.FOLDER;
        int dot = name.lastIndexOf('.') > 0 && !isFolder ? name.lastIndexOf('.') : name.length();
        var free = name;
        for (int number = 2; entries.containsKey(free); number++) {
            free = name.substring(0, dot) + " " + number + name.substring(dot);
        }
        try {
            DriveMoves.move(drive, conflict.path(), folder.resolve(Name.of(free)), false);
        } catch (FsException e) {
            throw CofferException.couldNot("rename the copy", e);
        }
    }

    /** Replaces the original, and only if both are still as the person was {@code shown} them. */
    public void keepCopy(Notice conflict, Versions shown) throws CofferException {
        if (!shown.canReplace()) {
            throw new CofferException(Reason.USAGE, "A folder is never replaced. Keep both.");
        }
        if (!shown.equals(compare(List.of(conflict)).get(conflict))) {
            throw new CofferException(
                    Reason.USAGE, "One of the two has changed meanwhile, so nothing was replaced. Look again.");
        }
        // An original that could not be listed may be there all the same.
        DriveMoves.move(drive, conflict.path(), originalOf(conflict), shown.original() != null);
    }

    private static TreePath originalOf(Notice conflict) {
        return requireNonNull(conflict.other());
    }

    private Map<String, JobEvent.Listed> list(TreePath folder) throws CofferException {
        var entries = new HashMap<String, JobEvent.Listed>();
        try {
            jobs.runInDaemon(drive.vault(), new Job.Ls(folder, false), event -> {
                if (event instanceof JobEvent.Listed listed) {
                    entries.put(listed.path(), listed);
                }
            });
        } catch (CofferException e) {
            // Trouble with a neighbour is no reason to leave a conflict unsettled.
            if (entries.isEmpty()) {
                throw e;
            }
        }
        return entries;
    }
}
