package app.coffer.format.reverse;

import static java.nio.charset.StandardCharsets.US_ASCII;

import app.coffer.api.CofferException;
import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.api.Name;
import app.coffer.api.Notice;
import app.coffer.api.ReverseOptions;
import app.coffer.api.TreePath;
import app.coffer.crypto.ReverseCipher;
import app.coffer.format.Layout;
import app.coffer.format.NameCodec;
import app.coffer.fs.Access;
import app.coffer.fs.Attributes;
import app.coffer.fs.Draft;
import app.coffer.fs.Entry;
import app.coffer.fs.FileTree;
import app.coffer.fs.Handle;
import app.coffer.fs.Listing;
import app.coffer.fs.Node;
import app.coffer.fs.Repairs;
import app.coffer.fs.StoredView;
import app.coffer.os.Change;
import app.coffer.os.Space;
import app.coffer.os.Special;
import app.coffer.os.Xattrs;
import app.coffer.storage.StoredFolder;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The vault folder that a plain folder would be.
 *
 * <p>{@link Source} reads the plain folder, {@link FolderIndex} finds its parts by their encrypted names, {@link
 * ViewLayout} arranges them as format 8 does, and {@link SealingHandle} encrypts a file while it is read.
 */
public final class ReverseTree implements FileTree {
    private static final int MOST_KEY_BYTES = 64 * 1024;

    private final Source source;
    private final ReverseCipher cipher;
    private final FolderIndex index;
    private final ViewLayout layout;
    private final NameCodec names;
    private final ViewNode root;
    private volatile @Nullable InnerDisks required;

    /** @param keysName the folder in {@code folder} that holds the masterkey files, which the view shows at its top */
    public ReverseTree(
            Path folder,
            String keysName,
            ReverseOptions options,
            NameCodec names,
            ReverseCipher cipher,
            InstantSource clock)
            throws FsException, CofferException {
        this.cipher = cipher;
        this.names = names;
        source = new Source(folder, keysName, Excludes.of(options.excludes()), options.oneFileSystem());
        index = new FolderIndex(source, names, cipher, clock);
        layout = new ViewLayout(source, index, keysName);
        root = layout.root();
    }

    /** Walks the folders, and names what cannot be in the view, each with the reason. */
    public List<String> survey() {
        return index.walk();
    }

    public InnerDisks innerDisks(BackupMemory memory) {
        return new InnerDisks(source, memory);
    }

    /** Good for as long as the copy's folder is open. */
    public CopyComparison comparedWith(StoredFolder copy) {
        return new CopyComparison(source, index, names, copy);
    }

    /**
     * From now on, nothing lists or is "not found" while one of these is missing. To fail only in that disk's own folder
     * would be too late: a backup tool deletes the content folders below it before it gets there.
     */
    public void require(InnerDisks disks) {
        required = disks;
    }

    private void checkDisks(boolean thorough) throws FsException {
        var disks = required;
        if (disks != null) {
            disks.requireAll(thorough);
        }
    }

    private ViewNode child(Node folder, Name name) throws FsException {
        try {
            return layout.find(view(folder), name.text());
        } catch (FsException e) {
            checkDisks(false);
            throw e;
        }
    }

    /** The content folder of the plain folder itself. With {@link #contentBehind}, it leads to all others. */
    public Entry topContent() throws FsException {
        return entry(layout.content(index.root()));
    }

    /** Null unless the node is a folder's entry. */
    public @Nullable Entry contentBehind(Node node) throws FsException {
        return view(node).shape() instanceof ViewNode.Holder(var named)
                        && named.entry().kind() == Kind.FOLDER
                ? entry(layout.content(index.folderOf(named.entry())))
                : null;
    }

    /** The plain file or link whose contents a node holds. Null for the format's own files. */
    public @Nullable String plainFileOf(Node node) {
        return switch (view(node).shape()) {
            case ViewNode.Contents contents -> source.label(contents.file().path());
            case ViewNode.Target(var link) -> source.label(link.path());
            case ViewNode.Troubled troubled -> source.label(troubled.entry().path());
            default -> null;
        };
    }

    /** What to call an entry of the view to a person, even if it cannot be looked up. */
    public String describe(Node folder, Name name) {
        try {
            var named = switch (view(folder).shape()) {
                case ViewNode.Content(var plain) -> index.find(plain, name.text());
                case ViewNode.Holder holder -> holder.named();
                default -> null;
            };
            return named != null ? source.label(named.entry().path()) : name.text();
        } catch (FsException _) {
            return name.text();
        }
    }

    private static ViewNode view(Node node) {
        return (ViewNode) node;
    }

    private static Entry entry(ViewNode node) {
        return new Entry(node, node.attributes());
    }

    @Override
    public Node root() {
        return root;
    }

    @Override
    public Entry lookup(Node folder, Name name) throws FsException {
        return entry(child(folder, name));
    }

    @Override
    public Node lookupFolder(Node folder, Name name) throws FsException {
        var node = child(folder, name);
        if (node.kind() != Kind.FOLDER) {
            throw new FsException(Errno.NOT_A_FOLDER);
        }
        return node;
    }

    @Override
    public Attributes attributes(Node node) {
        return view(node).attributes();
    }

    @Override
    public Listing list(Node folder) throws FsException {
        var items = new ArrayList<Listing.Item>();
        for (var child : layout.list(view(folder)).entrySet()) {
            items.add(new Listing.Item(Name.of(child.getKey()), child.getValue(), null));
        }
        checkDisks(view(folder).path().equals(Layout.DATA_FOLDER));
        return new Listing(items, List.of());
    }

    @Override
    public void checkAccess(Node node, Access access) throws FsException {
        if (access.writes()) {
            throw readOnly();
        }
    }

    @Override
    public Handle open(Node file, Access access, boolean truncate) throws FsException {
        if (access.writes() || truncate) {
            throw readOnly();
        }
        var node = view(file);
        return switch (node.shape()) {
            case ViewNode.Contents contents -> openContents(node, contents);
            case ViewNode.Target(var link) ->
                whole(node, seal(ReverseCipher.Subject.LINK, link.parent(), link.name(), source.linkTarget(link)));
            case ViewNode.OwnId(var folder) ->
                whole(
                        node,
                        seal(ReverseCipher.Subject.ID, folder, "", folder.id().bytes()));
            case ViewNode.Text(var text) -> whole(node, text.getBytes(US_ASCII));
            case ViewNode.MasterkeyFile(var folder, var name) ->
                whole(node, source.within(folder, open -> open.readAll(name, MOST_KEY_BYTES)));
            case ViewNode.Troubled troubled -> throw Errno.IO.because(troubled.code());
            default -> throw new FsException(Errno.IS_A_FOLDER);
        };
    }

    /** For a file that has changed since its lookup, the kernel takes {@code STALE} as the cue to look it up again. */
    private Handle openContents(ViewNode node, ViewNode.Contents contents) throws FsException {
        var plain = contents.file();
        var file = source.within(plain.parent().path(), open -> open.openFile(plain.onDisk(), false));
        try {
            var stat = file.stat();
            var told = node.attributes();
            if (!stat.identity().equals(contents.identity())
                    || SealingHandle.SIZES.stored(stat.size()) != told.size()
                    || !stat.modified().equals(told.modified())) {
                throw SealingHandle.changed();
            }
            return new SealingHandle(
                    node,
                    file,
                    stat,
                    cipher,
                    cipher.header(
                            ReverseCipher.Subject.FILE, plain.parent().id().value(), plain.name()));
        } catch (FsException e) {
            file.close();
            throw e;
        }
    }

    private static Handle whole(ViewNode node, byte[] bytes) throws FsException {
        if (bytes.length != node.attributes().size()) {
            throw SealingHandle.changed();
        }
        return ViewHandle.of(node, bytes);
    }

    private byte[] seal(ReverseCipher.Subject subject, PlainFolder parent, String name, byte[] clear) {
        var header = cipher.header(subject, parent.id().value(), name);
        var stored = Arrays.copyOf(header.sealed(), (int) SealingHandle.SIZES.stored(clear.length));
        if (clear.length > 0) {
            cipher.sealChunk(header, 0, clear, 0, clear.length, stored, SealingHandle.SIZES.header());
        }
        return stored;
    }

    @Override
    public Space space() throws FsException {
        var disk = source.within("", StoredFolder::space);
        return new Space(disk.total(), disk.free(), disk.available(), disk.files(), disk.freeFiles(), true);
    }

    @Override
    public @Nullable TreePath pathOf(Node node) {
        try {
            return TreePath.parse(view(node).path());
        } catch (FsException _) {
            return null;
        }
    }

    @Override
    public List<Notice> notices() {
        return List.of();
    }

    @Override
    public void close() {
        source.close();
    }

    @Override
    public Xattrs xattrs(Node node) throws FsException {
        throw new FsException(Errno.NOT_SUPPORTED);
    }

    @Override
    public String readLink(Node link) throws FsException {
        throw Errno.INVALID.because("why.notALink");
    }

    @Override
    public void syncFolder(Node folder) {}

    @Override
    public StoredView stored() {
        throw new UnsupportedOperationException("a view has no vault folder behind it");
    }

    @Override
    public Repairs repairs() {
        throw new UnsupportedOperationException("a view has no vault folder behind it");
    }

    @Override
    public void change(Node node, Change change) throws FsException {
        throw readOnly();
    }

    @Override
    public Handle create(Node folder, Name name, int mode) throws FsException {
        throw readOnly();
    }

    @Override
    public Draft draft(Node folder, int mode) throws FsException {
        throw readOnly();
    }

    @Override
    public Entry createFolder(Node folder, Name name, int mode) throws FsException {
        throw readOnly();
    }

    @Override
    public Entry createLink(Node folder, Name name, String target) throws FsException {
        throw readOnly();
    }

    @Override
    public Entry createSpecial(Node folder, Name name, Special special, int mode) throws FsException {
        throw readOnly();
    }

    @Override
    public Entry hardLink(Node node, Node folder, Name name) throws FsException {
        throw readOnly();
    }

    @Override
    public void exchange(Node folder, Name name, Node otherFolder, Name otherName) throws FsException {
        throw readOnly();
    }

    @Override
    public void rename(Node folder, Name name, Node newFolder, Name newName, boolean replace) throws FsException {
        throw readOnly();
    }

    @Override
    public void remove(Node folder, Name name, Runnable whenGone) throws FsException {
        throw readOnly();
    }

    @Override
    public void removeFolder(Node folder, Name name) throws FsException {
        throw readOnly();
    }

    private static FsException readOnly() {
        return new FsException(Errno.READ_ONLY);
    }
}
