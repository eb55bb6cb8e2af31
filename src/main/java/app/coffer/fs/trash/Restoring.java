package app.coffer.fs.trash;

import app.coffer.api.CofferException;
import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.api.TreePath;
import app.coffer.fs.FileTree;
import app.coffer.fs.PathResolver;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Brings deleted files and old versions back. */
public final class Restoring {
    private final Trash trash;
    private final FileTree tree;

    Restoring(Trash trash, FileTree tree) {
        this.trash = trash;
        this.tree = tree;
    }

    /**
     * Brings back the newest version of a file, or a folder's contents. Returns the path that it has now, which is
     * beside {@code to} if that is taken.
     *
     * @param path the one that it had or, if nothing had that, the one that renames have given it
     * @param until leaves out what was deleted later; null leaves out nothing
     */
    public TreePath restore(TreePath path, TreePath to, @Nullable Instant until, Trash.RestoreListener listener)
            throws FsException, CofferException {
        if (FileTree.isInTrash(to) || (to.isRoot() && !path.isRoot())) {
            throw Errno.INVALID.because("why.notRestorable");
        }
        return trash.withdrawing(withdrawals -> {
            // A list prints milliseconds.
            var items = trash.catalogue(listener).items().stream()
                    .filter(item -> until == null
                            || !item.deletedAt().truncatedTo(ChronoUnit.MILLIS).isAfter(until))
                    .toList();
            boolean hadIt = items.stream().anyMatch(item -> item.path().startsWith(path));
            return new Restorer(trash, withdrawals, hadIt ? Item::path : Item::current, listener)
                    .restore(items, path, to);
        });
    }

    /**
     * Puts a version back under its file's present path, and keeps what is there as a version. With a null {@code id},
     * it restores what was deleted at or under that path. Returns the path that it has used.
     */
    public TreePath putBack(TreePath path, @Nullable String id, Trash.RestoreListener listener)
            throws FsException, CofferException {
        return trash.withdrawing(withdrawals -> {
            var catalogue = trash.catalogue(listener);
            var restorer = new Restorer(trash, withdrawals, Item::current, listener);
            if (id == null) {
                return restorer.restore(catalogue.items(), path, path);
            }
            var version = catalogue.version(path, id);
            var present = catalogue.missingPart(path) == null ? new PathResolver(tree).entry(path) : null;
            if (present == null || present.node().kind() == Kind.FOLDER) {
                return restorer.restoreFile(catalogue.items(), version, path);
            }
            var parent = new PathResolver(tree).parentOf(path);
            var space = tree.space();
            // A copy leaves the version in the list.
            if (version.source().batch() != null && space.available() / 2 > version.size()) {
                withdrawals.copy(version.fileIn(tree), null, parent, path.name());
            } else {
                withdrawals.take(version, parent, path.name(), true);
            }
            listener.restored(path, version.size());
            return path;
        });
    }
}
