package app.coffer.format.tree;

import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.api.Name;
import app.coffer.format.DirectoryId;
import app.coffer.format.ledger.Deed;
import app.coffer.format.ledger.EntryKey;
import app.coffer.format.ledger.Holding;
import app.coffer.format.ledger.Holding.Contents;
import app.coffer.format.ledger.Ledger;
import app.coffer.format.tree.Note.Held;
import app.coffer.fs.FileTree;
import app.coffer.os.Stat;
import app.coffer.os.sync.ClientFiles;
import app.coffer.os.sync.ConflictNames;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Notes each change to the tree, until the {@link Recorder} turns the notes into records. Noting asks no disk. Whoever
 * changes a name calls {@link #intend} before the step that commits, and notes it while the folder is still locked.
 */
final class ChangeNotes {
    /** With so many, they are recorded at once. */
    static final int MANY = 50_000;

    private final Ciphertext disk;
    private final Ledger ledger;
    private final Records places;
    private volatile @Nullable Listener listener;

    /** One change asks for a name's key several times. A slot holds one whole entry or another, so it needs no lock. */
    private final @Nullable RecentKey[] recentKeys = new RecentKey[16];

    // All guarded by this object's monitor.
    private Map<EntryKey, Note> pending = new HashMap<>();
    private Map<EntryKey, Settled> settled = new HashMap<>();
    private Map<LeafNode, FileState> states = new HashMap<>();
    private Set<Long> newFolders = new HashSet<>();
    private Set<EntryKey> beingRecorded = Set.of();
    private boolean announced;
    private long folderMoves;

    private record RecentKey(long folder, Name name, EntryKey key) {}

    interface Listener {
        /** For before the first change. */
        void changing();

        void noted(boolean many);
    }

    /** @param newFolders no name in these has a record */
    record Batch(Map<EntryKey, Note> notes, Map<EntryKey, Settled> settled, Set<Long> newFolders) {}

    /** A conflicted copy of the name was changed, which settles the conflict in favour of what the name holds. */
    record Settled(FolderNode parent, String name) {}

    ChangeNotes(Ciphertext disk, Ledger ledger, Records places) {
        this.disk = disk;
        this.ledger = ledger;
        this.places = places;
    }

    /** Until then, and after null, nothing is noted. */
    void tell(@Nullable Listener recorder) {
        listener = recorder;
    }

    boolean isOn() {
        return listener != null;
    }

    EntryKey keyOf(FolderNode folder, Name name) {
        int slot = (int) folder.id() & (recentKeys.length - 1);
        var known = recentKeys[slot];
        if (known == null || known.folder != folder.id() || !known.name.equals(name)) {
            known = new RecentKey(folder.id(), name, ledger.hashes().key(folder.hash(ledger.hashes()), name.text()));
            recentKeys[slot] = known;
        }
        return known.key;
    }

    EntryKey keyOf(Place place) {
        return keyOf(place.parent(), place.name());
    }

    void intend(FolderNode folder, Name name) {
        var to = listener;
        if (to != null) {
            to.changing();
            ledger.intents().add(keyOf(folder, name).entry());
        }
    }

    void intend(@Nullable Place place) {
        var to = listener;
        if (to != null && place != null) {
            to.changing();
            ledger.intents().add(recordKey(place).entry());
        }
    }

    void created(StoredNode node, Place place, Stat stat) {
        if (!isOn() || isDraft(place)) {
            return;
        }
        synchronized (this) {
            if (node instanceof FolderNode folder) {
                newFolders.add(folder.hash(ledger.hashes()));
            } else if (node.kind() != Kind.OTHER) {
                states.put((LeafNode) node, FileState.made(Fingerprints.unread(place.entryFile(), stat), device()));
            }
            note(place, Held.NOTHING, held(node, place, stat), Deed.CREATED);
        }
    }

    /** A folder that only showed through a stand-in has got its entry. */
    void stored(FolderNode folder, Place place) {
        if (isOn()) {
            note(place, Held.NOTHING, Held.of(folder.directoryId()), Deed.FOUND);
        }
    }

    /** One more name holds what a file holds now. */
    synchronized void copied(LeafNode node, Place from, Stat stat, Place to) {
        if (isOn() && node.kind() != Kind.OTHER) {
            var now = Fingerprints.unread(from.entryFile(), stat);
            var state = states.get(node);
            if (state == null || !state.known().looksLike(now)) {
                state = FileState.found(now, keyOf(from));
                states.putIfAbsent(node, state);
            }
            note(to, Held.NOTHING, Held.of(state), arrival(from, to));
        }
    }

    void removed(Lookups.Found entry) {
        if (isOn()) {
            left(entry, Deed.DELETED);
        }
    }

    synchronized void moved(Lookups.Found entry, Place to) {
        if (isOn()) {
            arrived(left(entry, departure(entry.place(), to)), entry.place(), to);
        }
    }

    synchronized void exchanged(Lookups.Found one, Place oneTo, Lookups.Found other, Place otherTo) {
        if (isOn()) {
            var first = left(one, Deed.MOVED_AWAY);
            arrived(left(other, Deed.MOVED_AWAY), other.place(), otherTo);
            arrived(first, one.place(), oneTo);
        }
    }

    private synchronized Held left(Lookups.Found entry, Deed deed) {
        folderMoves += deed == Deed.MOVED_AWAY
                        && entry.node() instanceof FolderNode
                        && !isInTrash(entry.place().parent())
                ? 1
                : 0;
        var held = held(entry.node(), entry.place(), entry.stat());
        note(entry.place(), held, Held.NOTHING, deed);
        return held;
    }

    private void arrived(Held held, Place from, Place to) {
        note(to, Held.NOTHING, held, arrival(from, to));
    }

    private static Deed departure(Place from, Place to) {
        return isInTrash(to.parent()) && !isInTrash(from.parent()) ? Deed.DELETED : Deed.MOVED_AWAY;
    }

    private static Deed arrival(Place from, Place to) {
        if (isDraft(from)) {
            return Deed.CREATED;
        }
        return isInTrash(from.parent()) && !isInTrash(to.parent()) ? Deed.RESTORED : Deed.MOVED_HERE;
    }

    private Held held(StoredNode node, Place place, Stat stat) {
        if (node instanceof FolderNode folder) {
            return Held.of(folder.directoryId());
        }
        // No sync client carries a FIFO or its like, so they have no records.
        if (node.kind() != Kind.FILE && node.kind() != Kind.LINK) {
            return Held.NOTHING;
        }
        var size = ((LeafNode) node).knownSize();
        var unread = Fingerprints.unread(place.entryFile(), stat)
                .withSize(size != null && size.isOf(stat) ? size.size() : Holding.NOT_HIDDEN);
        return Held.of(states.computeIfAbsent(
                (LeafNode) node,
                _ -> isDraft(place) ? FileState.made(unread, device()) : FileState.found(unread, recordKey(place))));
    }

    /** For a file that is about to be replaced, and cannot be read afterwards. */
    synchronized void knows(LeafNode node, Place place, Contents read) {
        states.computeIfAbsent(node, _ -> FileState.found(read, recordKey(place)))
                .know(read);
    }

    synchronized boolean isNoted(LeafNode node) {
        return states.containsKey(node);
    }

    synchronized boolean isFresh(LeafNode node) {
        var state = states.get(node);
        return state != null && state.isFresh();
    }

    /** @param resealed whether they left the cleartext as it was */
    void written(LeafNode node, WriteTrail.Writes writes, boolean resealed) {
        if (!isOn()) {
            return;
        }
        synchronized (this) {
            // Under the monitor, since a rename notes the node's new place only after it has got it.
            var place = node.place();
            if (place == null) {
                return;
            }
            var last = states.get(node);
            var before = last == null ? FileState.found(writes.before(), recordKey(place)) : last.before(writes);
            var after = before.after(writes, resealed, device());
            states.put(node, after);
            var deed = writes.creating() ? Deed.CREATED : resealed ? Deed.FOUND : Deed.CHANGED;
            note(place, Held.of(before), Held.of(after), deed);
        }
        if (writes.links() > 1) {
            // Only a walk finds its other names.
            ledger.intents().owe(writes.after().header());
        }
    }

    synchronized void touched(StoredNode node, @Nullable Instant modified) {
        var state = states.get(node);
        if (state != null && modified != null) {
            state.touch(modified.toEpochMilli());
        }
    }

    private synchronized void note(Place place, Held was, Held now, Deed deed) {
        if (isDraft(place) || place.entryFile().isStandIn()) {
            return;
        }
        var original = originalOf(place);
        var key = recordKey(place);
        if (place.name().text().equals(original)) {
            ledger.intents()
                    .mayOwe(List.of(tokenOfNode(
                            place.parent().directoryId(), place.entryFile().node())));
        }
        if (original != null && (now.isNothing() || !isHiddenInItsNode(place, original))) {
            settled.put(key, new Settled(place.parent(), original));
        } else {
            var name = original != null ? original : place.name().text();
            pending.compute(
                    key,
                    (_, earlier) -> earlier instanceof Note.Changed first
                            ? first.then(place, was, now, deed)
                            : new Note.Changed(place, name, was, List.of(), now, deed));
        }
        announce();
    }

    /** For a long name that is lost: all that is known of it is the hash at the start of its node. */
    long tokenOfNode(DirectoryId parent, String node) {
        return ledger.hashes()
                .key(parent, "/" + node.substring(0, node.indexOf('=') + 1))
                .entry();
    }

    /** Such a copy gets the name by itself, once the entry of another kind that hides it has gone. */
    private boolean isHiddenInItsNode(Place place, String original) {
        var entryFile = place.entryFile();
        return EntryFile.innerName(entryFile.kind()).equals(entryFile.inner())
                && entryFile
                        .node()
                        .equals(disk.names()
                                .encrypt(original, place.parent().directoryId())
                                .node());
    }

    synchronized void adopt(EntryKey key, Note.Adopted note) {
        if (isOn() && !beingRecorded.contains(key)) {
            pending.putIfAbsent(key, note);
            announce();
        }
    }

    private void announce() {
        var to = listener;
        if (to != null && (!announced || pending.size() == MANY)) {
            announced = true;
            to.noted(pending.size() == MANY);
        }
    }

    /** Under which its version was recorded: a conflicted copy once had the name of its original. */
    EntryKey recordKey(Place place) {
        var original = originalOf(place);
        return original == null
                ? keyOf(place)
                : ledger.hashes().key(place.parent().hash(ledger.hashes()), original);
    }

    /** Null unless it is a conflicted copy. One whose name is lost counts as its own original. */
    @Nullable
    String originalOf(Place place) {
        var entryFile = place.entryFile();
        if (!ConflictNames.couldBeShown(place.name().text())
                || entryFile
                        .node()
                        .equals(place.parent().storedName(place.name()).node())) {
            return null;
        }
        var parent = place.parent().directoryId();
        var decrypted = disk.names().decrypt(entryFile.node(), parent);
        try {
            var original =
                    decrypted != null ? decrypted.name() : places.history().longName(parent, entryFile.node());
            return original != null ? original : place.name().text();
        } catch (FsException _) {
            return place.name().text();
        }
    }

    private static boolean isDraft(Place place) {
        return place.name().text().equals(place.entryFile().node())
                && ClientFiles.isTemporary(place.entryFile().node());
    }

    static boolean isInTrash(FolderNode folder) {
        var top = folder.place();
        for (var above = top; above != null; above = above.parent().place()) {
            top = above;
        }
        return top != null && FileTree.isTrash(top.name());
    }

    private long device() {
        return ledger.device();
    }

    /** Whether this name has been changed, and the ledger does not say so yet. */
    synchronized boolean isPending(EntryKey key) {
        return pending.get(key) instanceof Note.Changed || beingRecorded.contains(key);
    }

    synchronized long folderMoves() {
        return folderMoves;
    }

    synchronized Batch take() {
        var batch = new Batch(pending, settled, newFolders);
        settled = new HashMap<>();
        beingRecorded = pending.keySet();
        pending = new HashMap<>();
        states = new HashMap<>();
        newFolders = new HashSet<>();
        announced = false;
        return batch;
    }

    synchronized void recorded() {
        beingRecorded = Set.of();
    }
}
