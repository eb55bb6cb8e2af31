package app.coffer.fs;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.api.Name;
import app.coffer.api.Notice;
import app.coffer.api.TreePath;
import app.coffer.os.Change;
import app.coffer.os.Space;
import app.coffer.os.Special;
import app.coffer.os.Xattrs;
import app.coffer.os.sync.ConflictNames;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one file system behind every driver, shaped like the kernel's: names are looked up in folders, and everything else
 * is done to the {@link Node} found. Drivers that work with paths add a {@link PathResolver}.
 *
 * <ul>
 *   <li>It is safe for many threads, and no lock spans the whole tree.
 *   <li>Reading writes nothing.
 *   <li>The disk is the truth: a sync client may change anything at any moment, and a lookup sees it within a second.
 *   <li>Nothing is hidden. An entry that cannot be read still lists where its name is known, gives an error, can be
 *       deleted, and appears among the {@link #notices}.
 * </ul>
 */
public interface FileTree extends AutoCloseable {
    /** The folder at the root that holds the trash. */
    String TRASH_FOLDER = ".coffer-trash";

    /** The permissions of a new entry for which nobody chose any. */
    int FILE_MODE = 0644;

    int FOLDER_MODE = 0755;

    /** Two machines that each made the trash folder leave a conflicted copy of it, which is trash all the same. */
    static boolean isTrash(Name atRoot) {
        var text = atRoot.text();
        return text.startsWith(TRASH_FOLDER) && (text.equals(TRASH_FOLDER) || ConflictNames.couldBeShown(text));
    }

    static boolean isInTrash(TreePath path) {
        return !path.isRoot() && isTrash(path.names().getFirst());
    }

    Node root();

    Entry lookup(Node folder, Name name) throws FsException;

    /** Null if there is no such name. */
    default @Nullable Entry find(Node folder, Name name) throws FsException {
        try {
            return lookup(folder, name);
        } catch (FsException e) {
            if (e.is(Errno.NOT_FOUND)) {
                return null;
            }
            throw e;
        }
    }

    /** A cheaper lookup for the steps of a path. It fails with {@code NOT_A_FOLDER} on a file or a link. */
    Node lookupFolder(Node folder, Name name) throws FsException;

    Attributes attributes(Node node) throws FsException;

    /** A time that is set stays, even if the file still has unwritten changes. */
    void change(Node node, Change change) throws FsException;

    Xattrs xattrs(Node node) throws FsException;

    /** Fails if the node could not be opened so. */
    void checkAccess(Node node, Access access) throws FsException;

    Listing list(Node folder) throws FsException;

    /** Null if this tree cannot follow changes. It has at most one watcher at a time. */
    default @Nullable Watcher watcher(Watcher.Listener listener) {
        return null;
    }

    Handle open(Node file, Access access, boolean truncate) throws FsException;

    /** Makes a new file, open for reading and writing whatever its mode. */
    Handle create(Node folder, Name name, int mode) throws FsException;

    Draft draft(Node folder, int mode) throws FsException;

    Entry createFolder(Node folder, Name name, int mode) throws FsException;

    Entry createLink(Node folder, Name name, String target) throws FsException;

    String readLink(Node link) throws FsException;

    Entry createSpecial(Node folder, Name name, Special special, int mode) throws FsException;

    /** Gives one more name to anything but a folder. */
    Entry hardLink(Node node, Node folder, Name name) throws FsException;

    /**
     * Keeps what a file holds now under a new name, with its mode and times. The file's own name is never without
     * contents meanwhile. It fails with {@code NOT_SUPPORTED} if that cannot be done in this way here.
     */
    default void keep(Node file, Node folder, Name name, Keeping how) throws FsException {
        throw new FsException(Errno.NOT_SUPPORTED);
    }

    /**
     * A quicker {@link #rename} of a file with one name into the trash, under a name that nothing has had. Returns its
     * attributes. If it is not that simple, it changes nothing and returns null.
     *
     * @param whenGone as for {@link #remove(Node, Name, Runnable)}
     */
    default @Nullable Attributes discard(Node folder, Name name, Node batch, Name keptName, Runnable whenGone)
            throws FsException {
        return null;
    }

    /** Swaps two entries in one step, or fails with {@code INVALID}. */
    void exchange(Node folder, Name name, Node otherFolder, Name otherName) throws FsException;

    /** With {@code replace}, a file or link replaces a file or link, and a folder replaces an empty folder. */
    void rename(Node folder, Name name, Node newFolder, Name newName, boolean replace) throws FsException;

    /** Removes a file or a link. */
    default void remove(Node folder, Name name) throws FsException {
        remove(folder, name, () -> {});
    }

    /**
     * Likewise, for a driver that wants to answer while the tree still takes its notes.
     *
     * @param whenGone may be run once, when the name has gone and nothing can fail any more. It must not call the tree
     */
    void remove(Node folder, Name name, Runnable whenGone) throws FsException;

    /** Removes an empty folder. */
    void removeFolder(Node folder, Name name) throws FsException;

    /** Makes a folder's entries durable. */
    void syncFolder(Node folder) throws FsException;

    Space space() throws FsException;

    /** Where a node lies now, or null if it has no name. */
    @Nullable
    TreePath pathOf(Node node);

    StoredView stored();

    /** A read-only tree gives these too, for checking; whoever repairs asks {@link #checkAccess} first. */
    Repairs repairs();

    /** What the tree has come across that needs a look. A notice goes when its cause is seen to have gone. */
    List<Notice> notices();

    /** Writes everything out. Handles that are still open take no more writes. */
    @Override
    void close() throws FsException;
}
