package app.coffer.fs.encrypted;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNullElse;

import app.coffer.failure.Errno;
import app.coffer.failure.FsException;
import app.coffer.format.Layout;
import app.coffer.format.NameCodec;
import app.coffer.format.StoredName;
import app.coffer.fs.Listing;
import app.coffer.fs.Name;
import app.coffer.fs.Notice;
import app.coffer.storage.Kind;
import app.coffer.storage.StoredFolder;
import app.coffer.sync.ClientFiles;
import app.coffer.sync.ConflictNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads one folder's stored entries and decides what each shows as. An entry that lies exactly where its name belongs
 * shows under that name. Any other carrier with a readable name shows as a copy. It opens no file's contents.
 */
final class FolderScan {
    private final Ciphertext disk;
    private final FolderNode folder;
    private final Map<Name, Carrier> regular = new LinkedHashMap<>();
    private final List<Stray> strays = new ArrayList<>();
    private final Map<Name, Carrier> copies = new HashMap<>();
    private final List<Carrier> duplicates = new ArrayList<>();
    private final Set<Carrier> specials = new HashSet<>();
    private final List<Listing.Item> items = new ArrayList<>();
    private final List<Notices.Finding> findings = new ArrayList<>();

    /** The name is null if the file that holds it is missing. */
    private record Stray(@Nullable String name, Carrier carrier, String remark) {}

    /** A stored entry's name; {@code belongs} says whether the entry lies where a lookup of it would look. */
    private record Named(String text, String remark, boolean belongs) {}

    FolderScan(Ciphertext disk, ContentFolders contents, FolderNode folder) throws FsException {
        this.disk = disk;
        this.folder = folder;
        try (var home = contents.find(folder)) {
            if (home == null) {
                findings.add(new Notices.Finding(Notice.Type.ON_ITS_WAY, null, null, folder.content()));
                return;
            }
            scan(home.path(), home.folder(), true);
            for (var path : contents.copiesOf(folder)) {
                try (var copy = path.equals(home.path()) ? null : disk.find(path)) {
                    if (copy != null) {
                        scan(path, copy, false);
                    }
                }
            }
        }
        regular.forEach((name, carrier) -> show(name, carrier, null));
        strays.sort(Comparator.comparing(stray -> stray.carrier.path()));
        for (var stray : strays) {
            showAsCopy(stray);
        }
    }

    List<Listing.Item> items() {
        return items;
    }

    /** All of them, the regular ones first. */
    Map<Name, Carrier> entries() {
        var all = new LinkedHashMap<>(regular);
        all.putAll(copies);
        return all;
    }

    Map<Name, Carrier> copies() {
        return copies;
    }

    List<Carrier> duplicates() {
        return duplicates;
    }

    List<Notices.Finding> findings() {
        return findings;
    }

    private void scan(String path, StoredFolder content, boolean home) throws FsException {
        for (var child : content.list()) {
            var stored = ClientFiles.behindPlaceholder(child.name());
            if (isIgnored(stored) || (child.kind() == Kind.FILE && StoredEntries.isOwnId(stored))) {
                continue;
            }
            if (child.kind() == Kind.FOLDER) {
                scanNode(path, content, child.name(), home);
                continue;
            }
            var named = decrypt(stored);
            var carrier = noted(new Carrier(Kind.FILE, path, child.name(), null), child);
            if (named == null) {
                unreadable(carrier.path(), carrier.isPlaceholder());
            } else {
                add(named.text, carrier, named.remark, home && named.belongs);
            }
        }
    }

    /** A FIFO, socket or device lies where a file would. */
    private Carrier noted(Carrier carrier, StoredFolder.Child child) {
        if (child.kind() == Kind.OTHER && carrier.kind() == Kind.FILE) {
            specials.add(carrier);
        }
        return carrier;
    }

    private void scanNode(String path, StoredFolder content, String name, boolean home) throws FsException {
        try {
            var carriers = new ArrayList<Carrier>();
            var children = content.listAt(name);
            for (var child : children) {
                var inner = ClientFiles.behindPlaceholder(child.name());
                var kind = Carrier.kindOfInner(inner);
                if (isIgnored(inner) || StoredEntries.isLongName(inner)) {
                    continue;
                }
                if (kind == null || child.kind() == Kind.FOLDER) {
                    unreadable(path + "/" + name + "/" + child.name(), false);
                } else {
                    carriers.add(noted(new Carrier(kind, path, name, child.name()), child));
                }
            }
            if (!carriers.isEmpty()) {
                addNode(path + "/" + name, nameOfNode(content, name, children), carriers, home);
            }
        } catch (FsException e) {
            // A node that has just been removed from outside is simply absent.
            if (e.is(Errno.DENIED) && disk.stat(new Carrier(Kind.FILE, path, name, null)) != null) {
                unreadable(path + "/" + name, false);
            } else if (!e.is(Errno.NOT_FOUND)) {
                throw e;
            }
        }
    }

    private void addNode(String path, @Nullable Named named, List<Carrier> carriers, boolean home) throws FsException {
        if (named == null) {
            boolean nameMissing = isNameOnItsWay(carriers.getFirst());
            unreadable(path, nameMissing);
            // It may never come: one machine deletes a long name while another edits the file.
            if (nameMissing) {
                carriers.forEach(carrier -> strays.add(new Stray(null, carrier, "")));
            }
            return;
        }
        carriers.sort(Comparator.comparingInt(carrier -> Carrier.KINDS.indexOf(carrier.kind())));
        for (var carrier : carriers) {
            var inner = ClientFiles.behindPlaceholder(carrier.file());
            boolean belongs = home && named.belongs && inner.equals(Carrier.innerName(carrier.kind()));
            add(named.text, carrier, named.remark + " " + inner, belongs);
        }
    }

    private boolean isNameOnItsWay(Carrier carrier) throws FsException {
        if (!carrier.node().contains(Layout.SHORTENED_SUFFIX)) {
            return false;
        }
        var longName = disk.stat(carrier.withFile(Layout.LONG_NAME_FILE));
        return longName == null || longName.size() == 0;
    }

    private @Nullable Named nameOfNode(StoredFolder content, String name, List<StoredFolder.Child> children) {
        if (!name.contains(Layout.SHORTENED_SUFFIX)) {
            return decrypt(name);
        }
        for (var child : children) {
            var named = StoredEntries.isLongName(child.name()) ? longName(content, child.name(), name) : null;
            if (named != null) {
                return named;
            }
        }
        return null;
    }

    private @Nullable Named longName(StoredFolder content, String file, String nodeName) {
        String full;
        try (var opened = content.openFileAt(nodeName, file, false)) {
            full = new String(opened.readAll(NameCodec.MAX_FULL_NAME_BYTES), US_ASCII);
        } catch (FsException _) {
            return null;
        }
        var decrypted = disk.names().decrypt(full, folder.directoryId());
        if (decrypted == null || !Name.isStep(decrypted.name())) {
            return null;
        }
        var belongsAt = disk.names().encrypt(decrypted.name(), folder.directoryId());
        int hashLength = Math.min(belongsAt.node().indexOf('.'), nodeName.length());
        return new Named(
                decrypted.name(),
                nodeName.substring(hashLength),
                belongsAt.node().equals(nodeName));
    }

    private @Nullable Named decrypt(String stored) {
        var decrypted = disk.names().decrypt(stored, folder.directoryId());
        if (decrypted == null || !Name.isStep(decrypted.name())) {
            return null;
        }
        boolean belongs = decrypted.rest().equals(Layout.ENTRY_SUFFIX)
                && !disk.names().stored(stored).isShortened();
        return new Named(decrypted.name(), decrypted.rest(), belongs);
    }

    private void add(String text, Carrier carrier, String remark, boolean belongs) throws FsException {
        // A name that another program did not normalise would never be found by a lookup.
        var name = belongs && !Name.isTooLong(text) ? Name.of(text) : null;
        var earlier = name == null ? null : regular.get(name);
        if (name != null && name.text().equals(text) && (earlier == null || earlier.isPlaceholder())) {
            regular.put(name, carrier);
            if (carrier.node().endsWith(Layout.ENTRY_SUFFIX)) {
                disk.recentNames().add(folder, name, new StoredName(carrier.node(), carrier.node()));
            }
        } else if (earlier == null || !carrier.isPlaceholder()) {
            strays.add(new Stray(text, carrier, remark));
        }
    }

    private void showAsCopy(Stray stray) throws FsException {
        var carrier = stray.carrier;
        var original = stray.name == null || Name.isTooLong(stray.name) ? null : Name.of(stray.name);
        if (original != null && isSameFolder(regular.get(original), carrier)) {
            duplicates.add(carrier);
            return;
        }
        var label = original != null
                ? ConflictNames.label(stray.remark)
                : stray.name == null ? ConflictNames.NAME_MISSING : ConflictNames.LONG_NAME;
        var text = requireNonNullElse(stray.name, "Unnamed");
        var identity =
                carrier.withFile(ClientFiles.behindPlaceholder(carrier.file())).path();
        for (int attempt = 0; ; attempt++) {
            var name = Name.of(ConflictNames.shown(text, carrier.kind() != Kind.FOLDER, label, identity, attempt));
            if (!regular.containsKey(name) && copies.putIfAbsent(name, carrier) == null) {
                show(name, carrier, original);
                return;
            }
        }
    }

    private boolean isSameFolder(@Nullable Carrier original, Carrier copy) {
        try {
            return original != null
                    && original.kind() == Kind.FOLDER
                    && copy.kind() == Kind.FOLDER
                    && disk.holdsId(original, disk.readId(copy));
        } catch (FsException _) {
            return false;
        }
    }

    private void show(Name name, Carrier carrier, @Nullable Name original) {
        items.add(new Listing.Item(
                name, !specials.isEmpty() && specials.contains(carrier) ? Kind.OTHER : carrier.kind(), original));
        if (original != null) {
            findings.add(new Notices.Finding(Notice.Type.CONFLICT, name, original, carrier.path()));
        }
    }

    private void unreadable(String storedPath, boolean onItsWay) {
        var type = onItsWay ? Notice.Type.ON_ITS_WAY : Notice.Type.UNREADABLE_NAME;
        findings.add(new Notices.Finding(type, null, null, storedPath));
    }

    private static boolean isIgnored(String stored) {
        return ClientFiles.isTemporary(stored) || ClientFiles.isLitter(stored);
    }
}
