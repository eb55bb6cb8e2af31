package app.coffer.tasks;

import static java.util.Objects.requireNonNull;

import app.coffer.failure.CofferException;
import app.coffer.failure.Errno;
import app.coffer.failure.FsException;
import app.coffer.failure.Reason;
import app.coffer.fs.Access;
import app.coffer.fs.FileTree;
import app.coffer.fs.Node;
import app.coffer.fs.TreePath;
import app.coffer.storage.Kind;

/** Copies everything from one vault into another, through memory alone, and reads each copy back. It resumes. */
public final class VaultCopy {

    private VaultCopy() {}

    public static void run(FileTree from, FileTree to, boolean measure, JobEvent.Listener listener)
            throws CofferException {
        try {
            var source = VaultSpot.at(from, TreePath.ROOT);
            var target = VaultSpot.at(to, TreePath.ROOT);
            requirePartOf(source, target);
            var copier = Copier.betweenVaults(measure, listener);
            copier.measure(source);
            copier.copyContents(source, target);
            copier.copyOwnXattrs(source, target);
            // The old vault is about to be deleted.
            sync(to, to.root());
            copier.finish();
        } catch (FsException e) {
            throw CofferException.couldNot("copy the vault", e);
        } catch (CofferException e) {
            if (e.getCause() instanceof FsException cause && (cause.is(Errno.NO_SPACE) || cause.is(Errno.READ_ONLY))) {
                throw new CofferException(
                        e.reason(),
                        "The copy stopped: " + cause.getMessage()
                                + ". The old vault is untouched; mend that and start the same copy again, and it goes on.",
                        e);
            }
            throw e;
        }
    }

    /** What an interrupted copy left is a part of the source. Anything else is someone's work, and is not overwritten. */
    private static void requirePartOf(VaultSpot source, VaultSpot target) throws FsException, CofferException {
        for (var name : target.list(new Problems(_ -> {}))) {
            var original = source.child(name);
            var copy = target.child(name);
            var was = original.attributes();
            if (was == null && copy.removeIfLeftover()) {
                continue;
            }
            var is = requireNonNull(copy.attributes());
            if (was == null
                    || was.kind() != is.kind()
                    || switch (is.kind()) {
                        case FILE -> is.modified().isAfter(was.modified().plus(DiskClocks.COARSEST));
                        case LINK -> !copy.readLink().equals(original.readLink());
                        default -> false;
                    }) {
                throw new CofferException(
                        Reason.FAILED,
                        "The new vault has " + copy.label()
                                + ", which is not from the old one, so nothing was copied. Choose a new or empty folder.");
            }
            if (is.kind() == Kind.FOLDER) {
                requirePartOf(original, copy);
            }
        }
    }

    private static void sync(FileTree tree, Node folder) throws FsException {
        for (var item : tree.list(folder).items()) {
            try {
                var node = tree.lookup(folder, item.name()).node();
                if (node.kind() == Kind.FOLDER) {
                    sync(tree, node);
                } else if (node.kind() == Kind.FILE) {
                    try (var handle = tree.open(node, Access.READ, false)) {
                        handle.sync();
                    }
                }
            } catch (FsException e) {
                // Its mode forbids it, and the copy has named it.
                if (!e.is(Errno.DENIED)) {
                    throw e;
                }
            }
        }
        tree.syncFolder(folder);
    }
}
