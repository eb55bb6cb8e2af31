package app.coffer.fs;

import app.coffer.api.FsException;
import app.coffer.api.Name;
import app.coffer.api.Notice;
import app.coffer.api.TreePath;
import app.coffer.os.Change;
import app.coffer.os.Space;
import app.coffer.os.Special;
import app.coffer.os.Xattrs;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The base of trees that wrap another and change a little. */
public abstract class ForwardingTree implements FileTree {
    private final FileTree inner;

    protected ForwardingTree(FileTree inner) {
        this.inner = inner;
    }

    /** Comes before every call that could change the tree. */
    protected abstract void beforeChange() throws FsException;

    @Override
    public Node root() {
        return inner.root();
    }

    @Override
    public Entry lookup(Node folder, Name name) throws FsException {
        return inner.lookup(folder, name);
    }

    @Override
    public Node lookupFolder(Node folder, Name name) throws FsException {
        return inner.lookupFolder(folder, name);
    }

    @Override
    public Attributes attributes(Node node) throws FsException {
        return inner.attributes(node);
    }

    @Override
    public void change(Node node, Change change) throws FsException {
        beforeChange();
        inner.change(node, change);
    }

    @Override
    public void checkAccess(Node node, Access access) throws FsException {
        inner.checkAccess(node, access);
    }

    @Override
    public Listing list(Node folder) throws FsException {
        return inner.list(folder);
    }

    @Override
    public @Nullable Watcher watcher(Watcher.Listener listener) {
        return inner.watcher(listener);
    }

    @Override
    public Handle open(Node file, Access access, boolean truncate) throws FsException {
        if (access.writes() || truncate) {
            beforeChange();
        }
        return inner.open(file, access, truncate);
    }

    @Override
    public Handle create(Node folder, Name name, int mode) throws FsException {
        beforeChange();
        return inner.create(folder, name, mode);
    }

    @Override
    public Draft draft(Node folder, int mode) throws FsException {
        beforeChange();
        return inner.draft(folder, mode);
    }

    @Override
    public Entry createFolder(Node folder, Name name, int mode) throws FsException {
        beforeChange();
        return inner.createFolder(folder, name, mode);
    }

    @Override
    public Entry createLink(Node folder, Name name, String target) throws FsException {
        beforeChange();
        return inner.createLink(folder, name, target);
    }

    @Override
    public String readLink(Node link) throws FsException {
        return inner.readLink(link);
    }

    @Override
    public Entry createSpecial(Node folder, Name name, Special special, int mode) throws FsException {
        beforeChange();
        return inner.createSpecial(folder, name, special, mode);
    }

    @Override
    public Entry hardLink(Node node, Node folder, Name name) throws FsException {
        beforeChange();
        return inner.hardLink(node, folder, name);
    }

    @Override
    public void keep(Node file, Node folder, Name name, Keeping how) throws FsException {
        beforeChange();
        inner.keep(file, folder, name, how);
    }

    @Override
    public void exchange(Node folder, Name name, Node otherFolder, Name otherName) throws FsException {
        beforeChange();
        inner.exchange(folder, name, otherFolder, otherName);
    }

    @Override
    public Xattrs xattrs(Node node) throws FsException {
        var xattrs = inner.xattrs(node);
        return new Xattrs() {
            @Override
            public List<String> names() throws FsException {
                return xattrs.names();
            }

            @Override
            public byte[] get(String name) throws FsException {
                return xattrs.get(name);
            }

            @Override
            public void set(String name, byte[] value, Precondition precondition) throws FsException {
                beforeChange();
                xattrs.set(name, value, precondition);
            }

            @Override
            public void remove(String name) throws FsException {
                beforeChange();
                xattrs.remove(name);
            }
        };
    }

    @Override
    public void rename(Node folder, Name name, Node newFolder, Name newName, boolean replace) throws FsException {
        beforeChange();
        inner.rename(folder, name, newFolder, newName, replace);
    }

    @Override
    public void remove(Node folder, Name name, Runnable whenGone) throws FsException {
        beforeChange();
        inner.remove(folder, name, whenGone);
    }

    @Override
    public void removeFolder(Node folder, Name name) throws FsException {
        beforeChange();
        inner.removeFolder(folder, name);
    }

    @Override
    public void syncFolder(Node folder) throws FsException {
        inner.syncFolder(folder);
    }

    @Override
    public Space space() throws FsException {
        return inner.space();
    }

    @Override
    public @Nullable TreePath pathOf(Node node) {
        return inner.pathOf(node);
    }

    @Override
    public StoredView stored() {
        return inner.stored();
    }

    @Override
    public Repairs repairs() {
        return inner.repairs();
    }

    @Override
    public List<Notice> notices() {
        return inner.notices();
    }

    @Override
    public void close() throws FsException {
        inner.close();
    }
}
