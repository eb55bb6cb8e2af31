package app.coffer.fs.encrypted;

import app.coffer.failure.Errno;
import app.coffer.failure.FsException;
import app.coffer.format.StoredName;
import app.coffer.fs.Listing;
import app.coffer.fs.Name;
import app.coffer.storage.Kind;
import app.coffer.storage.Stat;
import app.coffer.sync.ClientFiles;
import app.coffer.sync.ConflictNames;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds entries by name, and lists them. The caller holds the folder's lock. */
final class Lookups {
    private final Ciphertext disk;
    private final ContentFolders contents;
    private final Nodes nodes;
    private final Notices notices;

    /** An entry, with what the disk says of its carrier. */
    record Found(StoredNode node, Place place, Stat stat) {
        Carrier carrier() {
            return place.carrier();
        }

        /** The folder, if it is one whose ID can be read. */
        @Nullable
        FolderNode folder() {
            return node instanceof FolderNode folder ? folder : null;
        }
    }

    Lookups(Ciphertext disk, ContentFolders contents, Nodes nodes, Notices notices) {
        this.disk = disk;
        this.contents = contents;
        this.nodes = nodes;
        this.notices = notices;
    }

    Found require(FolderNode folder, Name name) throws FsException {
        var found = find(folder, name);
        if (found == null) {
            throw new FsException(Errno.NOT_FOUND);
        }
        return found;
    }

    @Nullable
    Found find(FolderNode folder, Name name) throws FsException {
        var stored = folder.storedName(name);
        var usual = findUsual(folder, name, stored);
        if (usual != null) {
            return usual;
        }
        try (var content = contents.find(folder)) {
            return content == null ? null : find(folder, content, name, stored);
        }
    }

    /** Most lookups are of a file or folder that lies where it belongs, in a folder that was in use a moment ago. */
    private @Nullable Found findUsual(FolderNode folder, Name name, StoredName stored) throws FsException {
        if (stored.isShortened() || folder.isRemoved() || !disk.isFresh(folder.contentSeenMillis())) {
            return null;
        }
        var carrier = Carrier.regular(Kind.FILE, folder.content(), stored);
        var stat = disk.peek(carrier);
        if (stat != null && stat.kind() == Kind.FOLDER) {
            carrier = Carrier.regular(Kind.FOLDER, folder.content(), stored);
            stat = disk.peek(carrier);
        }
        return stat == null || stat.kind() != Kind.FILE ? null : found(new Place(folder, name, carrier), stat);
    }

    @Nullable
    Found find(FolderNode folder, ContentFolders.Content content, Name name, StoredName stored) throws FsException {
        var regular = findRegular(folder, content, name, stored);
        if (regular != null || !ConflictNames.couldBeShown(name.text())) {
            return regular;
        }
        var copy = findCopy(folder, name);
        if (copy != null) {
            return copy;
        }
        list(folder);
        return findCopy(folder, name);
    }

    private @Nullable Found findRegular(FolderNode folder, ContentFolders.Content content, Name name, StoredName stored)
            throws FsException {
        var stat = content.folder().stat(stored.node());
        if (stat != null && stat.kind() == Kind.FOLDER) {
            return findInNode(folder, content, name, stored);
        }
        if (stored.isShortened()) {
            return null;
        }
        var carrier = Carrier.regular(Kind.FILE, content.path(), stored);
        if (stat == null) {
            carrier = carrier.withFile(ClientFiles.placeholderOf(stored.node()));
            stat = content.folder().stat(carrier.file());
        }
        return found(new Place(folder, name, carrier), stat);
    }

    private @Nullable Found findInNode(FolderNode folder, ContentFolders.Content content, Name name, StoredName stored)
            throws FsException {
        try (var node = content.folder().openFolder(stored.node())) {
            for (var kind : Carrier.KINDS) {
                var inner = Carrier.innerName(kind);
                for (var file : List.of(inner, ClientFiles.placeholderOf(inner))) {
                    var stat = node.stat(file);
                    if (stat != null && stat.kind() != Kind.FOLDER) {
                        return found(
                                new Place(folder, name, new Carrier(kind, content.path(), stored.node(), file)), stat);
                    }
                }
            }
            return null;
        }
    }

    private @Nullable Found findCopy(FolderNode folder, Name name) throws FsException {
        var carrier = folder.copies().get(name);
        return carrier == null ? null : found(new Place(folder, name, carrier), disk.stat(carrier));
    }

    private @Nullable Found found(Place place, @Nullable Stat stat) throws FsException {
        return stat == null ? null : new Found(nodes.at(place, stat), place, stat);
    }

    Listing list(FolderNode folder) throws FsException {
        var scan = new FolderScan(disk, contents, folder);
        folder.setCopies(scan.copies());
        folder.setDuplicates(scan.duplicates());
        notices.listed(folder, scan);
        var gaps = scan.findings().stream()
                .filter(finding -> finding.name() == null)
                .map(finding -> finding.in(folder))
                .toList();
        return new Listing(scan.items(), gaps);
    }
}
