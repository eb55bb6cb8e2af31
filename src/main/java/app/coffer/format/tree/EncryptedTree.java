package app.coffer.format.tree;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.api.Name;
import app.coffer.api.Notice;
import app.coffer.api.TreePath;
import app.coffer.crypto.ContentCipher;
import app.coffer.crypto.LedgerCipher;
import app.coffer.format.DirectoryId;
import app.coffer.format.Layout;
import app.coffer.format.NameCodec;
import app.coffer.format.RecordCodec;
import app.coffer.format.XattrCodec;
import app.coffer.format.ledger.Hashes;
import app.coffer.format.ledger.Ledger;
import app.coffer.fs.Access;
import app.coffer.fs.Attributes;
import app.coffer.fs.Draft;
import app.coffer.fs.Entry;
import app.coffer.fs.FileTree;
import app.coffer.fs.Handle;
import app.coffer.fs.Keeping;
import app.coffer.fs.Listing;
import app.coffer.fs.Node;
import app.coffer.fs.Repairs;
import app.coffer.fs.StoredView;
import app.coffer.fs.Watcher;
import app.coffer.os.Change;
import app.coffer.os.Space;
import app.coffer.os.Special;
import app.coffer.os.Xattrs;
import app.coffer.storage.RootFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The cleartext tree over a vault's ciphertext.
 *
 * <p><b>Entries.</b> Each has one {@link EntryFile}, the stored file that holds its meaning. {@link Lookups} finds it by
 * encrypting the name, and {@link FolderScan} lists by decrypting. {@link Creations}, {@link Renames} and {@link
 * Removals} each order their steps so that a crash leaves the old state or the new one.
 *
 * <p><b>Nodes.</b> {@link Nodes} knows a folder by its ID and a file by its identity on the disk. An open file has one
 * {@link OpenFile}, which goes on working whatever happens to its name.
 *
 * <p><b>Locks.</b> Each folder has one for its entries ({@link FolderLock}), and each open file one for its contents.
 * Folders' locks come first.
 *
 * <p><b>Sync.</b> Machines that work at once can leave a folder with two entries, or with none. The {@link Survey} finds
 * both. {@link SharedFolders} keeps the first kind from being emptied. The second shows through a stand-in, at a place
 * that the {@link Records} know, until {@link StandIns} stores it there.
 *
 * <p><b>Records.</b> {@link StoredRecords} keeps the ledger of what each name should hold, and compares the tree with it.
 *
 * <p><b>Crashes.</b> A write of ciphertext is remembered in the {@link Journal} while it lasts, and a
 * synced chunk in the {@link UndoLog} before it is overwritten. {@link Recovery} mends from both.
 *
 * <p><b>Caches.</b> Two things are trusted without asking the disk, each for half a second: which folder a step of a
 * path leads to ({@link RecentSteps}), and that a folder's content folder lies where it belongs. Other
 * things are not read again while the disk gives the same {@link Stamp}.
 */
public final class EncryptedTree implements FileTree {
    private final Ciphertext disk;
    private final Notices notices = new Notices();
    private final ContentFolders contents;
    private final Nodes nodes;
    private final Lookups lookups;
    private final Creations creations;
    private final SharedFolders shared;
    private final StandIns standIns;
    private final Removals removals;
    private final Renames renames;
    private final Exchanges exchanges;
    private final OpenFiles openFiles;
    private final XattrCodec xattrCodec;
    private final NodeAttributes attributes;
    private final RecentSteps steps;
    private final Reseals reseals;
    private final StoredRecords records;
    private volatile Journals.@Nullable Kept journal;

    /** The vault folder, {@code root}, stays the caller's to close. */
    public EncryptedTree(
            RootFolder root,
            NameCodec names,
            ContentCipher cipher,
            XattrCodec xattrCodec,
            RecordCodec recordCodec,
            LedgerCipher ledgerCipher,
            RandomGenerator random,
            Clock clock) {
        disk = new Ciphertext(
                root,
                names,
                new RecentNames(names),
                new PlaceholderForms(),
                cipher,
                new Hashes(ledgerCipher),
                new Journal(random),
                random,
                clock);
        this.xattrCodec = xattrCodec;
        var ids = new RecentIds(disk);
        contents = new ContentFolders(disk, ids);
        var shelf = new RecordsShelf(disk);
        var ledger = new Ledger(disk.hashes(), shelf, random);
        var places = new Records(disk, recordCodec);
        var notes = new ChangeNotes(disk, ledger, places);
        var writers = new OpenWriters(notes);
        var opens = new Opens();
        nodes = new Nodes(disk, ids, notices, places, notes);
        lookups = new Lookups(disk, contents, nodes, notices);
        creations = new Creations(disk, contents, lookups, nodes);
        shared = new SharedFolders(disk, nodes, lookups);
        standIns = new StandIns(disk, nodes.survey(), nodes.records(), contents, lookups);
        removals = new Removals(disk, contents, lookups, nodes, shared);
        renames = new Renames(disk, contents, lookups, nodes, removals);
        exchanges = new Exchanges(disk, lookups, nodes, removals);
        openFiles = new OpenFiles(disk, new Rescues(disk, contents, lookups, nodes), notices, writers, opens);
        reseals = new Reseals(disk, ledger, notes, lookups, openFiles);
        records = new StoredRecords(new StoredRecords.Parts(disk, ledger, lookups, notes, writers, null), shelf, opens);
        attributes = new NodeAttributes(disk, contents, openFiles, nodes.numbers(), new TrueSizes(disk, ledger, notes));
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

    /** Mends what crashes left, before anything else uses the tree. Returns how many files it mended. */
    public int recover(Journals journals) throws IOException {
        return journals.recover(disk);
    }

    /**
     * From now on writes are remembered in a journal, whose file it returns. Recover first. If it fails, the tree refuses
     * the writes that would need one.
     */
    public Path startJournal(Journals journals, boolean carefulWrites) throws IOException {
        var kept = journals.start(disk, carefulWrites);
        journal = kept;
        return kept.file();
    }

    /** From now on, changes leave records in the vault. {@code later} runs the writing of them. */
    public void startRecords(String device, Executor later) {
        nodes.records().start(device, later);
    }

    public StoredRecords records() {
        return records;
    }

    /** Takes the first look at all folders now, so that the first listing need not wait for it. */
    public void surveyInBackground() {
        nodes.survey().startInBackground();
    }

    @Override
    public Node root() {
        return nodes.root();
    }

    @Override
    public Entry lookup(Node folder, Name name) throws FsException {
        return entry(lookups.lookUp(folder(folder), name));
    }

    @Override
    public Node lookupFolder(Node folder, Name name) throws FsException {
        var found = steps.find(folder, name);
        if (found == null) {
            found = folder(lookups.lookUp(folder(folder), name).node());
            steps.add(folder, name, found);
        }
        return found;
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
        disk.vaultFolder().requireInPlace();
        if (node instanceof FolderNode folder) {
            standIns.storeWayTo(folder);
        }
        attributes.change((StoredNode) node, change);
        nodes.notes().touched((StoredNode) node, change.modified());
    }

    @Override
    public void checkAccess(Node node, Access access) throws FsException {
        attributes.checkAccess((StoredNode) node, access);
    }

    @Override
    public Listing list(Node node) throws FsException {
        var folder = folder(node);
        nodes.survey().refreshForReading();
        try (var _ = FolderLock.toRead(folder)) {
            return lookups.list(folder);
        }
    }

    @Override
    public Watcher watcher(Watcher.Listener listener) {
        return new StoredWatcher(disk, contents, nodes.survey(), listener);
    }

    @Override
    public Handle open(Node file, Access access, boolean truncate) throws FsException {
        var place = access.writes() || truncate ? ((StoredNode) file).place() : null;
        if (place != null) {
            disk.vaultFolder().requireInPlace();
            disk.vaultFolder().requireFit();
            nodes.records().note((StoredNode) file, place);
        }
        return switch (file.kind()) {
            case FILE -> openFiles.open((LeafNode) file, access, truncate);
            case FOLDER -> throw new FsException(Errno.IS_A_FOLDER);
            case LINK -> throw new FsException(Errno.IS_A_LINK);
            case OTHER -> throw Errno.NOT_SUPPORTED.because("why.special");
        };
    }

    @Override
    public Handle create(Node folder, Name name, int mode) throws FsException {
        return openFiles.adopt(creations.file(toWriteIn(folder), name, mode));
    }

    @Override
    public Draft draft(Node folder, int mode) throws FsException {
        var created = creations.draft(toWriteIn(folder), mode);
        return new StoredDraft(disk, renames, created.node(), openFiles.adopt(created));
    }

    @Override
    public Entry createFolder(Node folder, Name name, int mode) throws FsException {
        return entry(creations.folder(toChange(folder), name, mode));
    }

    @Override
    public Entry createLink(Node folder, Name name, String target) throws FsException {
        return entry(creations.link(toChange(folder), name, target));
    }

    @Override
    public Entry createSpecial(Node folder, Name name, Special special, int mode) throws FsException {
        return entry(creations.special(toChange(folder), name, special, mode));
    }

    @Override
    public Entry hardLink(Node node, Node folder, Name name) throws FsException {
        if (node.kind() == Kind.FOLDER) {
            throw new FsException(Errno.NOT_PERMITTED);
        }
        var target = toChange(folder);
        reseals.beforeMove((LeafNode) node, target, name);
        return entry(creations.hardLink((LeafNode) node, target, name));
    }

    @Override
    public void keep(Node file, Node folder, Name name, Keeping how) throws FsException {
        if (file.kind() != Kind.FILE && file.kind() != Kind.LINK) {
            throw new FsException(Errno.NOT_SUPPORTED);
        }
        new KeptContents(disk, contents, creations, nodes, openFiles)
                .keep((LeafNode) file, toWriteIn(folder), name, how);
        if (how == Keeping.MOVE) {
            notices.over(((LeafNode) file).place(), Notice.Type.DAMAGED);
        }
    }

    @Override
    public @Nullable Attributes discard(Node folder, Name name, Node batch, Name keptName, Runnable whenGone)
            throws FsException {
        var parent = toChange(folder, name);
        var target = toChange(batch);
        shared.requireMayLeave(parent, target);
        return new Discards(disk, contents, nodes, attributes).discard(parent, name, target, keptName, whenGone);
    }

    @Override
    public void exchange(Node folder, Name name, Node otherFolder, Name otherName) throws FsException {
        var one = toChange(folder, name);
        var other = toChange(otherFolder, otherName);
        shared.requireMayLeave(one, other);
        shared.requireMayLeave(other, one);
        reseals.beforeMove(one, name, other, otherName);
        reseals.beforeMove(other, otherName, one, name);
        exchanges.exchange(one, name, other, otherName);
    }

    @Override
    public Xattrs xattrs(Node node) {
        return new EncryptedXattrs(disk.vaultFolder(), xattrCodec, attributes, (StoredNode) node);
    }

    @Override
    public String readLink(Node link) throws FsException {
        return LinkTargets.read(disk, notices, link);
    }

    @Override
    public void rename(Node folder, Name name, Node newFolder, Name newName, boolean replace) throws FsException {
        var parent = toChange(folder, name);
        var target = toChange(newFolder);
        shared.requireMayLeave(parent, target);
        reseals.beforeMove(parent, name, target, newName);
        renames.rename(parent, () -> lookups.require(parent, name), target, newName, replace);
        steps.forget(newFolder, newName);
    }

    @Override
    public void remove(Node folder, Name name, Runnable whenGone) throws FsException {
        removals.remove(toChange(folder), name, whenGone);
    }

    @Override
    public void removeFolder(Node folder, Name name) throws FsException {
        removals.removeFolder(toChange(folder, name), name);
    }

    @Override
    public void syncFolder(Node folder) throws FsException {
        disk.vaultFolder().requireInPlaceNow();
        try (var content = contents.find(folder(folder))) {
            if (content != null) {
                content.folder().sync();
            }
        }
        PathSyncs.syncOne(disk, folder(folder));
        PathSyncs.syncWayTo(disk, folder(folder).place());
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
        return new StoredPaths(disk, contents, lookups, records);
    }

    @Override
    public Repairs repairs() {
        return new StoredRepairs(disk, contents, lookups, nodes, creations, renames, removals, standIns);
    }

    @Override
    public List<Notice> notices() {
        return notices.after(
                records.notices(), disk.vaultFolder(), nodes.survey().known());
    }

    @Override
    public void close() throws FsException {
        try {
            openFiles.stop();
        } finally {
            try (var kept = journal) {
                records.close();
                nodes.records().close();
                if (kept != null && disk.journal().close()) {
                    kept.finish();
                }
            }
        }
    }

    /** For changing the folder's entries. */
    private FolderNode toChange(Node node) throws FsException {
        disk.vaultFolder().requireInPlace();
        var folder = folder(node);
        standIns.storeWayTo(folder);
        return folder;
    }

    /** For making a file there. */
    private FolderNode toWriteIn(Node node) throws FsException {
        var folder = toChange(node);
        disk.vaultFolder().requireFit();
        return folder;
    }

    /** For moving or removing this one. */
    private FolderNode toChange(Node node, Name name) throws FsException {
        disk.vaultFolder().requireInPlace();
        var folder = folder(node);
        standIns.storeWayTo(folder, name);
        return folder;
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
        disk.readId(place.entryFile());
        var found = lookups.lookUp(place.parent(), place.name());
        if (found.folder() == null) {
            // A loop is hidden once the survey has seen it, and a quick look can miss it.
            nodes.survey().complete();
            found = lookups.lookUp(place.parent(), place.name());
        }
        if (found.node() instanceof FolderNode arrived) {
            return arrived;
        }
        // The stored tree has no such loop, so a folder on the way here was last seen at a place that it has left.
        steps.forgetAll();
        throw Errno.STALE.because("why.folderMoved");
    }
}
