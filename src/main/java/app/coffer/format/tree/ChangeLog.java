package app.coffer.format.tree;

import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.api.Name;
import app.coffer.api.RecordEvent;
import app.coffer.api.RecordEvent.What;
import app.coffer.api.TreePath;
import app.coffer.format.DirectoryId;
import app.coffer.format.EntryRecord;
import app.coffer.format.ledger.Deed;
import app.coffer.format.ledger.Devices;
import app.coffer.format.ledger.Ledger;
import app.coffer.format.ledger.LedgerRecord;
import app.coffer.fs.FileTree;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Tells from the records who changed what. A change shows under the path that its folder has now. */
final class ChangeLog {
    private static final Comparator<RecordEvent.Changed> OLDEST_FIRST = Comparator.comparing(RecordEvent.Changed::at)
            .thenComparing(RecordEvent.Changed::path, Comparator.reverseOrder());

    private final Ciphertext disk;
    private final Ledger ledger;
    private final Records places;
    private @Nullable RecordHistory history;
    private final Devices devices;
    private final Map<DirectoryId, TreePath> paths = new HashMap<>(Map.of(DirectoryId.ROOT, TreePath.ROOT));

    ChangeLog(Ciphertext disk, Ledger ledger, Records places) {
        this.disk = disk;
        this.ledger = ledger;
        this.places = places;
        devices = ledger.devices();
    }

    /** The newest first. It reads older files of the ledger only while the newer ones have too few changes. */
    List<RecordEvent.Changed> latest(TreePath under, long since, int limit) throws FsException {
        var times = ledger.times();
        for (int files = limit == Integer.MAX_VALUE ? times.length : 1; ; files *= 4) {
            long from = files >= times.length ? since : Math.max(since, times[files - 1]);
            var found = since(under, from, limit);
            if (found.size() >= limit || from == since) {
                return found;
            }
        }
    }

    private List<RecordEvent.Changed> since(TreePath under, long since, int limit) throws FsException {
        var found = new PriorityQueue<>(OLDEST_FIRST);
        try (var reader = ledger.readerSince(since)) {
            reader.forEach(history -> {
                for (var record : history.newest()) {
                    var oldest = found.size() < limit ? null : found.peek();
                    for (var change : changesOf(
                            record, under, oldest == null ? since : oldest.at().toEpochMilli() + 1)) {
                        found.add(change);
                        if (found.size() > limit) {
                            found.remove();
                        }
                    }
                }
            });
        }
        return found.stream().sorted(OLDEST_FIRST.reversed()).toList();
    }

    private List<RecordEvent.Changed> changesOf(LedgerRecord record, TreePath under, long since) throws FsException {
        var deeds = new ArrayList<>(record.past());
        deeds.add(new LedgerRecord.Past(0, record.deed(), record.millis()));
        deeds.removeIf(one -> whatOf(one.deed()) == null || one.millis() < since);
        var path = deeds.isEmpty() ? null : pathOf(record.parent()).resolve(Name.of(record.name()));
        if (path == null || !path.startsWith(under) || FileTree.isInTrash(path)) {
            return List.of();
        }
        var changes = new ArrayList<RecordEvent.Changed>();
        for (var one : deeds) {
            var what = whatOf(one.deed());
            if (what != null) {
                changes.add(new RecordEvent.Changed(
                        path.toString(), what, Instant.ofEpochMilli(one.millis()), devices.nameOf(record.device())));
            }
        }
        return changes;
    }

    private static @Nullable What whatOf(@Nullable Deed deed) {
        return switch (deed) {
            case CREATED -> What.CREATED;
            case CHANGED, MOVED_OVER -> What.CHANGED;
            case DELETED -> What.DELETED;
            case MOVED_HERE -> What.MOVED;
            case RESTORED -> What.RESTORED;
            case FOUND, ACCEPTED, MOVED_AWAY -> null;
            case null -> null;
        };
    }

    private TreePath pathOf(DirectoryId folder) throws FsException {
        var way = new ArrayList<EntryRecord>();
        var passed = new HashSet<DirectoryId>();
        var id = folder;
        while (!paths.containsKey(id)) {
            var place = passed.add(id) ? placeOf(id) : null;
            if (place == null) {
                var content = disk.names().contentFolder(id);
                paths.put(id, TreePath.ROOT.resolve(Name.of(GraphBuilder.nameFor(content))));
            } else {
                way.add(place);
                id = place.parent();
            }
        }
        var path = paths.getOrDefault(id, TreePath.ROOT);
        for (var place : way.reversed()) {
            path = path.resolve(Name.of(place.name()));
            paths.put(place.folder(), path);
        }
        return path;
    }

    /** Where it lies, whatever the clocks say. Otherwise where it lay last. */
    private @Nullable EntryRecord placeOf(DirectoryId folder) throws FsException {
        if (history == null) {
            history = places.history();
        }
        var known = history.placesOf(disk.names().contentFolder(folder));
        for (var place : known.size() > 1 ? known : List.<EntryRecord>of()) {
            var entryFile = EntryFile.regular(
                    Kind.FOLDER,
                    disk.names().contentFolder(place.parent()),
                    disk.names().encrypt(place.name(), place.parent()));
            if (disk.holdsId(entryFile, folder)) {
                return place;
            }
        }
        return known.isEmpty() ? null : known.getFirst();
    }
}
