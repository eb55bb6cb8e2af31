package app.coffer.fs.encrypted;

import static java.nio.charset.StandardCharsets.UTF_8;

import app.coffer.failure.Errno;
import app.coffer.failure.FsException;
import app.coffer.format.DirectoryId;
import app.coffer.format.Layout;
import app.coffer.fs.Name;
import app.coffer.storage.Kind;
import app.coffer.storage.Special;
import app.coffer.storage.Stat;
import app.coffer.storage.StoredFile;
import app.coffer.storage.StoredFolder;

/** Makes entries. What will be pointed to is made before the pointer, and a failure leaves nothing behind. */
final class Creations {
    /** Linux's limit, less the closing NUL. */
    private static final int MAX_LINK_BYTES = 4095;

    private final Ciphertext disk;
    private final ContentFolders contents;
    private final Lookups lookups;
    private final Nodes nodes;

    /** A new, empty stored file. The receiver owns the descriptor. */
    record NewFile(LeafNode node, ChunkFile chunks) {}

    private interface Maker<T> {
        T make(StoredFolder holder, Place place) throws FsException;
    }

    Creations(Ciphertext disk, ContentFolders contents, Lookups lookups, Nodes nodes) {
        this.disk = disk;
        this.contents = contents;
        this.lookups = lookups;
        this.nodes = nodes;
    }

    NewFile file(FolderNode folder, Name name, int mode) throws FsException {
        return entry(folder, name, Kind.FILE, (holder, place) -> startFile(holder, place, mode));
    }

    /** A file under a temporary name, which no listing shows. */
    NewFile draft(FolderNode folder, int mode) throws FsException {
        try (var _ = FolderLock.toRead(folder);
                var content = contents.findOrCreate(folder)) {
            var temporary = disk.newTemporaryName();
            var carrier = new Carrier(Kind.FILE, content.path(), temporary, null);
            return startFile(content.folder(), new Place(folder, Name.of(temporary), carrier), mode);
        }
    }

    private NewFile startFile(StoredFolder holder, Place place, int mode) throws FsException {
        var carrier = place.carrier();
        try (var slot = disk.journal().arm(Intent.toCreate(carrier.path()))) {
            StoredFile file = null;
            try {
                file = holder.createFile(carrier.file(), mode);
                var chunks = new ChunkFile(file, true, carrier.path(), disk);
                chunks.startAfresh();
                slot.done();
                return new NewFile(nodes.leaf(place, file.stat()), chunks);
            } catch (FsException e) {
                if (file != null) {
                    file.close();
                    holder.removeFile(carrier.file());
                }
                slot.done();
                throw e;
            }
        }
    }

    Lookups.Found folder(FolderNode parent, Name name, int mode) throws FsException {
        return entry(parent, name, Kind.FOLDER, (holder, place) -> {
            var id = DirectoryId.random(disk.random());
            // The node has inherited from the parent's content folder, and the new content folder lies elsewhere.
            var node = holder.stat(StoredFolder.SELF);
            boolean inherits = node != null && (node.mode() & Stat.SET_GROUP) != 0;
            contents.create(
                    id, inherits ? mode | Stat.SET_GROUP : mode, node != null && inherits ? node.group() : null);
            try {
                StoredEntries.writeInOneStep(holder, Layout.FOLDER_FILE, id.bytes(), false, disk);
            } catch (FsException e) {
                contents.removeIfUnused(disk.names().contentFolder(id));
                throw e;
            }
            return lookups.require(parent, name);
        });
    }

    /** An entry for a folder that exists already. */
    void entryFor(FolderNode parent, Name name, DirectoryId id) throws FsException {
        entry(parent, name, Kind.FOLDER, (holder, place) -> {
            StoredEntries.writeInOneStep(holder, Layout.FOLDER_FILE, id.bytes(), true, disk);
            return place;
        });
    }

    Lookups.Found link(FolderNode folder, Name name, String target) throws FsException {
        var bytes = target.getBytes(UTF_8);
        if (bytes.length == 0 || target.indexOf('\0') >= 0) {
            throw new FsException(Errno.INVALID, "not a possible target for a link");
        }
        if (bytes.length > MAX_LINK_BYTES) {
            throw new FsException(Errno.NAME_TOO_LONG);
        }
        return entry(folder, name, Kind.LINK, (holder, _) -> {
            StoredEntries.writeInOneStep(
                    holder, Layout.LINK_FILE, disk.smallContents().seal(bytes), false, disk);
            return lookups.require(folder, name);
        });
    }

    /** It lies where a file of that name would. */
    Lookups.Found special(FolderNode folder, Name name, Special special, int mode) throws FsException {
        return entry(folder, name, Kind.FILE, (holder, place) -> {
            holder.createSpecial(place.carrier().file(), special, mode);
            return lookups.require(folder, name);
        });
    }

    /** One more name for the carrier. */
    Lookups.Found hardLink(LeafNode node, FolderNode folder, Name name) throws FsException {
        for (var place = node.place(); place != null; place = node.place()) {
            try (var _ = FolderLock.toChange(place.parent(), folder)) {
                if (place.equals(node.place())) {
                    return hardLink(node, place.carrier(), folder, name);
                }
            }
        }
        throw new FsException(Errno.NOT_FOUND);
    }

    private Lookups.Found hardLink(LeafNode node, Carrier carrier, FolderNode folder, Name name) throws FsException {
        var stat = disk.stat(carrier);
        if (stat == null || !stat.identity().equals(node.identity())) {
            throw new FsException(Errno.STALE);
        }
        if (carrier.isPlaceholder()) {
            throw new FsException(Errno.ON_ITS_WAY);
        }
        return entry(folder, name, carrier.kind(), (holder, place) -> {
            try (var origin = disk.folderOf(carrier)) {
                origin.hardLink(carrier.file(), holder, place.carrier().file());
            }
            return lookups.require(folder, name);
        });
    }

    private <T> T entry(FolderNode folder, Name name, Kind kind, Maker<T> maker) throws FsException {
        var stored = folder.storedName(name);
        try (var _ = FolderLock.toChange(folder);
                var content = contents.findOrCreate(folder)) {
            if (lookups.find(folder, content, name, stored) != null) {
                throw new FsException(Errno.EXISTS);
            }
            var place = new Place(folder, name, Carrier.regular(kind, content.path(), stored));
            StoredEntries.prepare(content.folder(), place.carrier(), stored, disk);
            if (place.carrier().inner() == null) {
                return maker.make(content.folder(), place);
            }
            try (var node = content.folder().openFolder(stored.node())) {
                return maker.make(node, place);
            } catch (FsException e) {
                StoredEntries.removeNodeIfEmpty(content.folder(), stored.node());
                throw e;
            }
        }
    }
}
