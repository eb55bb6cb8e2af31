package app.coffer.fs.trash;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.api.Name;
import app.coffer.api.Notice;
import app.coffer.api.TreePath;
import app.coffer.fs.Access;
import app.coffer.fs.Attributes;
import app.coffer.fs.Draft;
import app.coffer.fs.Entry;
import app.coffer.fs.FileTree;
import app.coffer.fs.ForwardingTree;
import app.coffer.fs.Handle;
import app.coffer.fs.Keeping;
import app.coffer.fs.Listing;
import app.coffer.fs.Node;
import app.coffer.fs.WrappedDraft;
import app.coffer.os.Change;
import app.coffer.os.Space;
import app.coffer.os.Special;
import app.coffer.os.Xattrs;
import java.time.InstantSource;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A vault as its drive shows it: without the trash folder, which hears of each change and gets what is displaced. */
public final class TrashTree extends ForwardingTree {
    private static final int EMPTY_FOLDER_LINKS = 2;

    private final Trash trash;
    private final FileTree whole;
    private final Node root;
    private final Headroom headroom;
    private final NameChanges nameChanges;
    private final ShownVersions shown;
    private final InstantSource clock;

    public TrashTree(Trash trash, InstantSource clock) {
        super(trash.wholeTree());
        this.trash = trash;
        whole = trash.wholeTree();
        root = whole.root();
        this.clock = clock;
        headroom = trash.headroom();
        nameChanges = trash.nameChanges();
        shown = trash.shown();
    }

    @Override
    protected void beforeChange() {
        trash.sweepIfDue();
    }

    private boolean isTrash(Node folder, Name name) {
        return folder.equals(root) && FileTree.isTrash(name);
    }

    private Name existing(Node folder, Name name) throws FsException {
        if (isTrash(folder, name)) {
            throw new FsException(Errno.NOT_FOUND);
        }
        return name;
    }

    private Name allowed(Node folder, Name name) throws FsException {
        if (isTrash(folder, name)) {
            throw Errno.NOT_PERMITTED.because("why.trashName");
        }
        return name;
    }

    /** Making an entry leaves nothing behind when it fails, so it can be tried again. */
    private <T> T withRoom(Step.Giving<T> making) throws FsException {
        headroom.need(BatchSizes.FOLDER_BYTES);
        try {
            return making.take();
        } catch (FsException e) {
            if (!e.is(Errno.NO_SPACE)) {
                throw e;
            }
            headroom.refused(0);
            return making.take();
        }
    }

    /** The step goes to the whole tree, since nothing may be swept while a change is being logged. */
    private <T> T making(Node folder, Name name, Kind kind, Step.Giving<T> step) throws FsException {
        allowed(folder, name);
        beforeChange();
        return withRoom(() -> trash.isKeeping() ? nameChanges.create(folder, name, kind, step) : step.take());
    }

    @Override
    public Entry lookup(Node folder, Name name) throws FsException {
        try {
            return super.lookup(folder, existing(folder, name));
        } catch (FsException e) {
            var version = folder.equals(root) && e.is(Errno.NOT_FOUND) ? shown.find(name) : null;
            if (version == null) {
                throw e;
            }
            return version;
        }
    }

    @Override
    public Node lookupFolder(Node folder, Name name) throws FsException {
        return super.lookupFolder(folder, existing(folder, name));
    }

    @Override
    public Attributes attributes(Node node) throws FsException {
        var all = super.attributes(node);
        if (node.kind() != Kind.FOLDER) {
            var path = all.links() == 1 ? whole.pathOf(node) : null;
            // A program that holds a deleted file open tells so by its having no link.
            return path == null || !FileTree.isInTrash(path) ? all : shown.asSeen(node, all);
        }
        if (!node.equals(root) || all.links() <= EMPTY_FOLDER_LINKS || !hasTrashFolder()) {
            return all;
        }
        return all.with(all.mode(), all.links() - 1);
    }

    @Override
    public void change(Node node, Change change) throws FsException {
        shown.requireChangeable(node);
        super.change(node, change);
    }

    @Override
    public Xattrs xattrs(Node node) throws FsException {
        return shown.xattrs(node, super.xattrs(node));
    }

    @Override
    public void checkAccess(Node node, Access access) throws FsException {
        if (access.writes()) {
            shown.requireChangeable(node);
        }
        super.checkAccess(node, access);
    }

    private boolean hasTrashFolder() {
        try {
            return trash.folder().find() != null;
        } catch (FsException _) {
            return false;
        }
    }

    @Override
    public Listing list(Node folder) throws FsException {
        var all = super.list(folder);
        return folder.equals(root)
                ? new Listing(
                        all.items().stream()
                                .filter(item -> !FileTree.isTrash(item.name()))
                                .toList(),
                        all.gaps(),
                        all.foreign(),
                        all.watched())
                : all;
    }

    @Override
    public Handle open(Node file, Access access, boolean truncate) throws FsException {
        if (access.writes() || truncate) {
            shown.requireChangeable(file);
        }
        if (!truncate || file.kind() != Kind.FILE || !trash.saves().hasHistory(file)) {
            return watch(super.open(file, access, truncate), access, truncate);
        }
        // Only for writing, so that a file whose header is damaged can still be emptied.
        var writer = watch(super.open(file, Access.WRITE, false), Access.WRITE, false);
        try {
            writer.truncate(0);
        } catch (FsException e) {
            writer.close();
            throw e;
        }
        if (access == Access.WRITE) {
            return writer;
        }
        try (writer) {
            return watch(super.open(file, access, false), access, true);
        }
    }

    private Handle watch(Handle handle, Access access, boolean isFresh) {
        return access.writes() ? new SavingHandle(headroom.watch(handle), trash.saves(), clock, isFresh) : handle;
    }

    @Override
    public Handle create(Node folder, Name name, int mode) throws FsException {
        return watch(making(folder, name, Kind.FILE, () -> whole.create(folder, name, mode)), Access.WRITE, true);
    }

    @Override
    public Draft draft(Node folder, int mode) throws FsException {
        var draft = withRoom(() -> super.draft(folder, mode));
        var handle = headroom.watch(draft.handle());
        WrappedDraft.Publish publish = (name, replace) -> {
            if (!trash.keeps(folder, allowed(folder, name))) {
                draft.publish(name, replace);
                return;
            }
            // Here, so that other changes do not wait for it, and a failure is not taken for the trash's.
            if (replace && whole.find(folder, name) != null) {
                handle.sync();
            } else {
                handle.flush();
            }
            nameChanges.publish(handle.node(), folder, name, replace, () -> draft.publish(name, replace));
            trash.sweepIfDue();
        };
        return new WrappedDraft(handle, publish, draft::close);
    }

    @Override
    public Entry createFolder(Node folder, Name name, int mode) throws FsException {
        return making(folder, name, Kind.FOLDER, () -> whole.createFolder(folder, name, mode));
    }

    @Override
    public Entry createLink(Node folder, Name name, String target) throws FsException {
        return making(folder, name, Kind.LINK, () -> whole.createLink(folder, name, target));
    }

    @Override
    public Entry createSpecial(Node folder, Name name, Special special, int mode) throws FsException {
        return making(folder, name, Kind.OTHER, () -> whole.createSpecial(folder, name, special, mode));
    }

    @Override
    public Entry hardLink(Node node, Node folder, Name name) throws FsException {
        shown.requireChangeable(node);
        return making(folder, name, node.kind(), () -> whole.hardLink(node, folder, name));
    }

    @Override
    public void keep(Node file, Node folder, Name name, Keeping how) throws FsException {
        // It would get past the log.
        throw new FsException(Errno.NOT_SUPPORTED);
    }

    @Override
    public void exchange(Node folder, Name name, Node otherFolder, Name otherName) throws FsException {
        if (trash.isKeeping()) {
            nameChanges.exchange(folder, existing(folder, name), otherFolder, existing(otherFolder, otherName));
            trash.sweepIfDue();
        } else {
            super.exchange(folder, existing(folder, name), otherFolder, existing(otherFolder, otherName));
        }
    }

    @Override
    public void rename(Node folder, Name name, Node newFolder, Name newName, boolean replace) throws FsException {
        if (trash.keeps(newFolder, allowed(newFolder, newName))) {
            nameChanges.rename(folder, existing(folder, name), newFolder, newName, replace);
            trash.sweepIfDue();
        } else {
            super.rename(folder, existing(folder, name), newFolder, newName, replace);
        }
    }

    @Override
    public void remove(Node folder, Name name, Runnable whenGone) throws FsException {
        if (trash.keeps(folder, name)) {
            nameChanges.remove(folder, existing(folder, name), false, whenGone);
            trash.sweepIfDue();
        } else {
            super.remove(folder, existing(folder, name), whenGone);
        }
    }

    @Override
    public void removeFolder(Node folder, Name name) throws FsException {
        if (trash.isKeeping()) {
            nameChanges.removeFolder(folder, existing(folder, name));
        } else {
            super.removeFolder(folder, existing(folder, name));
        }
    }

    /** The trash gives way, so a program that asks before it writes should count its room as free. */
    @Override
    public Space space() throws FsException {
        var disk = super.space();
        long spare = Math.max(0, Math.min(trash.bytes(), disk.total() - disk.free()));
        return new Space(
                disk.total(),
                disk.free() + spare,
                disk.available() + spare,
                disk.files(),
                disk.freeFiles(),
                disk.readOnly());
    }

    @Override
    public @Nullable TreePath pathOf(Node node) {
        var path = super.pathOf(node);
        return path == null || FileTree.isInTrash(path) ? null : path;
    }

    @Override
    public List<Notice> notices() {
        return Stream.concat(trash.notices().stream(), super.notices().stream())
                .filter(notice -> !FileTree.isInTrash(notice.path()))
                .toList();
    }
}
