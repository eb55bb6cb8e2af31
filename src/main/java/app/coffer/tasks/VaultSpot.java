package app.coffer.tasks;

import app.coffer.failure.CofferException;
import app.coffer.failure.Errno;
import app.coffer.failure.FsException;
import app.coffer.fs.Access;
import app.coffer.fs.Attributes;
import app.coffer.fs.FileTree;
import app.coffer.fs.Name;
import app.coffer.fs.Node;
import app.coffer.fs.PathResolver;
import app.coffer.fs.TreePath;
import app.coffer.storage.Change;
import app.coffer.storage.Kind;
import app.coffer.storage.Special;
import app.coffer.storage.Xattrs;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A name in a vault. */
final class VaultSpot implements Spot {
    private static final int PRIVATE_FILE = 0600;
    private static final int PRIVATE_FOLDER = 0700;
    private static final String TEMPORARY_PREFIX = ".link-";
    private static final Pattern TEMPORARY = Pattern.compile(Pattern.quote(TEMPORARY_PREFIX) + "[-0-9a-f]{36}");

    private final FileTree tree;
    private final TreePath path;
    private final Node parent;

    private interface Maker {
        void make(Name name) throws FsException;
    }

    private VaultSpot(FileTree tree, TreePath path, Node parent) {
        this.tree = tree;
        this.path = path;
        this.parent = parent;
    }

    /** The folders on the way must exist. */
    static VaultSpot at(FileTree tree, TreePath path) throws FsException {
        return new VaultSpot(tree, path, path.isRoot() ? tree.root() : new PathResolver(tree).parentOf(path));
    }

    @Override
    public String label() {
        return path.toString();
    }

    @Override
    public @Nullable Attributes attributes() throws FsException {
        try {
            return path.isRoot()
                    ? tree.attributes(parent)
                    : tree.lookup(parent, path.name()).attributes();
        } catch (FsException e) {
            if (e.is(Errno.NOT_FOUND)) {
                return null;
            }
            throw e;
        }
    }

    private Node node() throws FsException {
        return path.isRoot() ? parent : tree.lookup(parent, path.name()).node();
    }

    private Node folder() throws FsException {
        return path.isRoot() ? parent : tree.lookupFolder(parent, path.name());
    }

    @Override
    public String ownName() {
        return path.isRoot() ? "" : path.name().text();
    }

    @Override
    public List<String> list(Problems problems) throws FsException, CofferException {
        var listing = tree.list(folder());
        for (var gap : listing.gaps()) {
            problems.add(gap);
        }
        return listing.items().stream().map(item -> item.name().text()).sorted().toList();
    }

    @Override
    public VaultSpot child(String name) throws FsException {
        return new VaultSpot(tree, path.resolve(Name.of(name)), folder());
    }

    @Override
    public String readLink() throws FsException {
        return tree.readLink(node());
    }

    @Override
    public Input read() throws FsException {
        var handle = tree.open(node(), Access.READ, false);
        return new Input() {
            @Override
            public int read(long position, byte[] into) throws FsException {
                return handle.read(position, ByteBuffer.wrap(into));
            }

            @Override
            public void close() throws FsException {
                handle.close();
            }
        };
    }

    @Override
    public Output write() throws FsException {
        var draft = tree.draft(parent, PRIVATE_FILE);
        return new Output() {
            @Override
            public void write(long position, byte[] bytes, int length) throws FsException {
                draft.handle().write(position, ByteBuffer.wrap(bytes, 0, length));
            }

            @Override
            public void change(Change change) throws FsException {
                tree.change(draft.handle().node(), change);
            }

            @Override
            public void setXattr(String name, byte[] value) throws FsException {
                tree.xattrs(draft.handle().node()).set(name, value, Xattrs.Precondition.NONE);
            }

            @Override
            public void publish() throws FsException {
                draft.publish(path.name(), true);
            }

            @Override
            public void close() throws FsException {
                draft.close();
            }
        };
    }

    @Override
    public void createFolder() throws FsException {
        tree.createFolder(parent, path.name(), PRIVATE_FOLDER);
    }

    @Override
    public void createLink(String target) throws FsException {
        replaceWith(name -> tree.createLink(parent, name, target));
    }

    @Override
    public void createHardLink(Spot file) throws FsException {
        replaceWith(name -> tree.hardLink(((VaultSpot) file).node(), parent, name));
    }

    /** Replaces a file or link. */
    void createSpecial(Special special) throws FsException {
        replaceWith(name -> tree.createSpecial(parent, name, special, PRIVATE_FILE));
    }

    private void replaceWith(Maker maker) throws FsException {
        if (attributes() == null) {
            maker.make(path.name());
            return;
        }
        var temporary = Name.of(TEMPORARY_PREFIX + UUID.randomUUID());
        maker.make(temporary);
        try {
            tree.rename(parent, temporary, parent, path.name(), true);
        } catch (FsException e) {
            tree.remove(parent, temporary);
            throw e;
        }
    }

    @Override
    public @Nullable Version version() throws FsException {
        var attributes = attributes();
        return attributes == null || attributes.inode() == 0
                ? null
                : new Version(0, attributes.inode(), attributes.size(), attributes.modified());
    }

    @Override
    public Map<String, byte[]> xattrs() throws FsException {
        return Spot.valuesOf(tree.xattrs(node()), _ -> true);
    }

    @Override
    public void setXattr(String name, byte[] value) throws FsException {
        tree.xattrs(node()).set(name, value, Xattrs.Precondition.NONE);
    }

    @Override
    public void change(Change change) throws FsException {
        tree.change(node(), change);
    }

    @Override
    public void sync() throws FsException {
        try (var handle = tree.open(node(), Access.READ, false)) {
            handle.sync();
        }
    }

    /** Removes it if a replacement that was cut off has left it. It holds no data that has no other name. */
    boolean removeIfLeftover() throws FsException {
        var attributes = attributes();
        boolean leftover = attributes != null
                && TEMPORARY.matcher(ownName()).matches()
                && (attributes.kind() == Kind.FILE ? attributes.links() > 1 : attributes.kind() != Kind.FOLDER);
        if (leftover) {
            tree.remove(parent, path.name());
        }
        return leftover;
    }
}
