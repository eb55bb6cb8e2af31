package app.coffer.fs.encrypted;

import static java.nio.charset.StandardCharsets.UTF_8;

import app.coffer.crypto.ContentCipher;
import app.coffer.crypto.NotAuthenticException;
import app.coffer.failure.Errno;
import app.coffer.failure.FsException;
import app.coffer.format.DirectoryId;
import app.coffer.format.Layout;
import app.coffer.format.NameCodec;
import app.coffer.format.XattrCodec;
import app.coffer.fs.Access;
import app.coffer.fs.Attributes;
import app.coffer.fs.Draft;
import app.coffer.fs.Entry;
import app.coffer.fs.FileTree;
import app.coffer.fs.Handle;
import app.coffer.fs.Listing;
import app.coffer.fs.Name;
import app.coffer.fs.Node;
import app.coffer.fs.Notice;
import app.coffer.fs.Repairs;
import app.coffer.fs.StoredView;
import app.coffer.fs.TreePath;
import app.coffer.storage.Change;
import app.coffer.storage.Kind;
import app.coffer.storage.Space;
import app.coffer.storage.Special;
import app.coffer.storage.StoredFolder;
import app.coffer.storage.Xattrs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The cleartext tree over a vault's ciphertext.
 *
 * <p><b>Entries.</b> Each has one {@link Carrier}, the stored file that holds its meaning. {@link Lookups} finds it by
 * encrypting the name, and {@link FolderScan} lists by decrypting. {@link Creations}, {@link Renames} and {@link
 * Removals} each order their steps so that a crash leaves the old state or the new one.
 *
 * <p><b>Nodes.</b> {@link Nodes} knows a folder by its ID and a file by its identity on the disk. An open file has one
 * {@link OpenFile}, which goes on working whatever happens to its name.
 *
 * <p><b>Locks.</b> Each folder has one for its entries ({@link FolderLock}), and each open file one for its contents.
 * Folders' locks come first.
 *
 * <p><b>Crashes.</b> A write of ciphertext is remembered in the {@link Journal} while it lasts, for {@link Recovery}.
 *
 * <p><b>Caches.</b> Two things are trusted without asking the disk, each for half a second: which folder a step of a
 * path leads to ({@link RecentSteps}), and that a folder's content folder lies where it belongs.
 */
public final class EncryptedTree implements FileTree {
    private final Ciphertext disk;
    private final Notices notices = new Notices();
    private final ContentFolders contents;
    private final Nodes nodes;
    private final Lookups lookups;
    private final Creations creations;
    private final Removals removals;
    private final Renames renames;
    private final Exchanges exchanges;
    private final OpenFiles openFiles;
    private final XattrCodec xattrCodec;
    private final NodeAttributes attributes;
    private final RecentSteps steps;

    /** The vault folder, {@code root}, stays the caller's to close. */
    public EncryptedTree(
            StoredFolder root,
            NameCodec names,
            ContentCipher cipher,
            XattrCodec xattrCodec,
            RandomGenerator random,
            Clock clock) {
        disk = new Ciphertext(root, names, new RecentNames(names), cipher, new Journal(random), random, clock);
        this.xattrCodec = xattrCodec;
        contents = new ContentFolders(disk);
        nodes = new Nodes(disk, notices);
        lookups = new Lookups(disk, contents, nodes, notices);
        creations = new Creations(disk, contents, lookups, nodes);
        removals = new Removals(disk, contents, lookups, nodes);
        renames = new Renames(disk, contents, lookups, nodes, removals);
        exchanges = new Exchanges(disk, lookups, nodes, removals);
        openFiles = new OpenFiles(disk, new Rescues(disk, contents, lookups, nodes), notices);
        attributes = new NodeAttributes(disk, contents, openFiles);
        steps = new RecentSteps(disk);
    }

    /** Makes the root's content folder in a new vault's empty {@code d/}. */
    public void createRoot() throws FsException {
        contents.create(DirectoryId.ROOT, Layout.FOLDER_MODE, null);
    }

    /** False if the root's content folder has not arrived, or the keys are another vault's. */
    public boolean hasRoot() throws FsException {
        try (var content = contents.find(nodes.root())) {
            return content != null;
        }
    }

    /** Whether a process ended without closing this journal. */
    public static boolean needsRecovery(Path journal) throws IOException {
        return Journal.remainsIn(journal) != null;
    }

    /** Mends what a crash left, before anything else uses the tree. Returns how many files it mended. */
    public int recover(Path journal) throws IOException {
        var remains = Journal.remainsIn(journal);
        return remains == null ? 0 : Recovery.run(disk, remains);
    }

    /** From now on writes are remembered in this file, which lies outside the vault. Recover from it first. */
    public void startJournal(Path journal, boolean carefulWrites) throws IOException {
        disk.journal().start(journal, carefulWrites);
    }

    @Override
    public Node root() {
        return nodes.root();
    }

    @Override
    public Entry lookup(Node folder, Name name) throws FsException {
        return entry(find(folder(folder), name));
    }

    @Override
    public Node lookupFolder(Node folder, Name name) throws FsException {
        var found = steps.find(folder, name);
        if (found == null) {
            found = folder(find(folder(folder), name).node());
            steps.add(folder, name, found);
        }
        return found;
    }

    private Lookups.Found find(FolderNode folder, Name name) throws FsException {
        try (var _ = FolderLock.toRead(folder)) {
            return lookups.require(folder, name);
        }
    }

    private Entry entry(Lookups.Found found) throws FsException {
        // A path must never lead elsewhere than the lookup that has just been answered.
        steps.forget(found.place().parent(), found.place().name());
        return new Entry(found.node(), attributes.of(found));
    }

    @Override
    public Attributes attributes(Node node) throws FsException {
        return attributes.of((StoredNode) node);
    }

    @Override
    public void change(Node node, Change change) throws FsException {
        attributes.change((StoredNode) node, change);
    }

    @Override
    public void checkAccess(Node node, Access access) throws FsException {
        attributes.checkAccess((StoredNode) node, access);
    }

    @Override
    public Listing list(Node node) throws FsException {
        var folder = folder(node);
        try (var _ = FolderLock.toRead(folder)) {
            return lookups.list(folder);
        }
    }

    @Override
    public Handle open(Node file, Access access, boolean truncate) throws FsException {
        return switch (file.kind()) {
            case FILE -> openFiles.open((LeafNode) file, access, truncate);
            case FOLDER -> throw new FsException(Errno.IS_A_FOLDER);
            case LINK -> throw new FsException(Errno.IS_A_LINK);
            case OTHER -> throw new FsException(Errno.NOT_SUPPORTED, "it is a FIFO, socket or device");
        };
    }

    @Override
    public Handle create(Node folder, Name name, int mode) throws FsException {
        return openFiles.adopt(creations.file(folder(folder), name, mode));
    }

    @Override
    public Draft draft(Node folder, int mode) throws FsException {
        var created = creations.draft(folder(folder), mode);
        return new StoredDraft(disk, renames, created.node(), openFiles.adopt(created));
    }

    @Override
    public Entry createFolder(Node folder, Name name, int mode) throws FsException {
        return entry(creations.folder(folder(folder), name, mode));
    }

    @Override
    public Entry createLink(Node folder, Name name, String target) throws FsException {
        return entry(creations.link(folder(folder), name, target));
    }

    @Override
    public Entry createSpecial(Node folder, Name name, Special special, int mode) throws FsException {
        return entry(creations.special(folder(folder), name, special, mode));
    }

    @Override
    public Entry hardLink(Node node, Node folder, Name name) throws FsException {
        if (node.kind() == Kind.FOLDER) {
            throw new FsException(Errno.NOT_PERMITTED);
        }
        return entry(creations.hardLink((LeafNode) node, folder(folder), name));
    }

    @Override
    public void exchange(Node folder, Name name, Node otherFolder, Name otherName) throws FsException {
        exchanges.exchange(folder(folder), name, folder(otherFolder), otherName);
    }

    @Override
    public Xattrs xattrs(Node node) {
        return new EncryptedXattrs(xattrCodec, attributes, (StoredNode) node);
    }

    @Override
    public String readLink(Node link) throws FsException {
        if (link.kind() != Kind.LINK) {
            throw new FsException(Errno.INVALID, "it is not a link");
        }
        var node = (LeafNode) link;
        try (var pin = FolderLock.pin(node)) {
            if (pin == null) {
                throw new FsException(Errno.NOT_FOUND);
            }
            return linkTarget(
                    disk.read(pin.place().carrier(), disk.smallContents().maxStoredBytes()));
        } catch (FsException e) {
            throw notices.failed(node.place(), e);
        }
    }

    private String linkTarget(byte[] stored) throws FsException {
        try {
            var bytes = disk.smallContents().open(stored);
            var target = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            if (target.isEmpty() || target.indexOf('\0') >= 0) {
                throw new FsException(Errno.DAMAGED);
            }
            return target;
        } catch (NotAuthenticException | CharacterCodingException _) {
            throw new FsException(stored.length == 0 ? Errno.ON_ITS_WAY : Errno.DAMAGED);
        }
    }

    @Override
    public void rename(Node folder, Name name, Node newFolder, Name newName, boolean replace) throws FsException {
        var parent = folder(folder);
        renames.rename(parent, () -> lookups.require(parent, name), folder(newFolder), newName, replace);
        steps.forget(newFolder, newName);
    }

    @Override
    public void remove(Node folder, Name name) throws FsException {
        removals.remove(folder(folder), name);
    }

    @Override
    public void removeFolder(Node folder, Name name) throws FsException {
        removals.removeFolder(folder(folder), name);
    }

    @Override
    public void syncFolder(Node folder) throws FsException {
        try (var content = contents.find(folder(folder))) {
            if (content != null) {
                content.folder().sync();
            }
        }
        Anchors.syncOne(disk, folder(folder));
        Anchors.syncWayTo(disk, folder(folder).place());
    }

    @Override
    public Space space() throws FsException {
        long promised = openFiles.unwrittenBytes();
        var space = disk.root().space();
        return new Space(
                space.total(),
                Math.max(0, space.free() - promised),
                Math.max(0, space.available() - promised),
                space.files(),
                space.freeFiles(),
                space.readOnly());
    }

    @Override
    public @Nullable TreePath pathOf(Node node) {
        var place = ((StoredNode) node).place();
        if (place == null) {
            return node.equals(root()) ? TreePath.ROOT : null;
        }
        return place.path();
    }

    @Override
    public StoredView stored() {
        return new StoredPaths(disk, contents);
    }

    @Override
    public Repairs repairs() {
        return new StoredRepairs(disk, contents, lookups, nodes, creations, renames, removals);
    }

    @Override
    public List<Notice> notices() {
        return notices.all();
    }

    @Override
    public void close() throws FsException {
        try {
            openFiles.stop();
        } finally {
            disk.journal().close();
        }
    }

    private FolderNode folder(Node node) throws FsException {
        if (node instanceof FolderNode folder) {
            return folder;
        }
        if (node.kind() != Kind.FOLDER) {
            throw new FsException(Errno.NOT_A_FOLDER);
        }
        // Its ID could not be read. Reading it again says why, unless it has arrived meanwhile or forms a loop.
        var place = ((LeafNode) node).place();
        if (place == null) {
            throw new FsException(Errno.NOT_FOUND);
        }
        disk.readId(place.carrier());
        if (find(place.parent(), place.name()).node() instanceof FolderNode arrived) {
            return arrived;
        }
        throw new FsException(Errno.DAMAGED);
    }
}
