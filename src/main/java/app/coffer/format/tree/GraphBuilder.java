package app.coffer.format.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import app.coffer.api.FsException;
import app.coffer.format.DirectoryId;
import app.coffer.format.EntryRecord;
import app.coffer.format.Layout;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out a {@link FolderGraph}. An orphan shows at the newest place that it is known to have had, along with the
 * deleted folders on the way there. Without such a place, it shows in {@code Lost and found}.
 */
final class GraphBuilder {
    /** It takes a new ID each time that someone has renamed it, and so many in a row may have been deleted since. */
    private static final int LONGEST_GAP_IN_IDS = 32;

    private final Ciphertext disk;
    private final Map<String, ContentIndex.Content> contents;
    private final String root;
    private final LinkWalk walk;
    private final Map<String, DirectoryId> ids = new HashMap<>();
    private final List<String> unnamed = new ArrayList<>();

    /** The folders that need a stand-in, and the ones that those have got, both by content folder. */
    private final ArrayDeque<String> waiting = new ArrayDeque<>();

    private final Map<String, FolderGraph.StandIn> placed = new LinkedHashMap<>();

    GraphBuilder(Ciphertext disk, Map<String, ContentIndex.Content> contents) {
        this.disk = disk;
        this.contents = contents;
        root = contentOf(DirectoryId.ROOT);
        walk = new LinkWalk(this::linksIn);
        walk.from(root);
    }

    private String contentOf(DirectoryId id) {
        return disk.names().contentFolder(id);
    }

    private List<ContentIndex.Link> linksIn(String folder) {
        var content = contents.get(folder);
        return content == null ? List.of() : content.links;
    }

    /** The content folders that hold something, and to which no way leads from the root. */
    SortedSet<String> orphans() {
        var orphans = new TreeSet<String>();
        contents.forEach((path, content) -> {
            if (content.holdsEntries && !walk.reached.containsKey(path)) {
                orphans.add(path);
            }
        });
        return orphans;
    }

    List<ContentIndex.Link> loops() {
        return List.copyOf(walk.loops);
    }

    /** The content folders to which an entry leads, and that are not there. */
    Set<String> missing() {
        var missing = new HashSet<>(walk.reached.keySet());
        missing.removeAll(contents.keySet());
        return missing;
    }

    /** @param missesContents whether the records have to tell which of the {@link #missing} were deleted */
    FolderGraph build(SortedSet<String> orphans, boolean missesContents, Records records) throws FsException {
        var shown = walk;
        var removed = new HashSet<String>();
        if (!orphans.isEmpty() || missesContents) {
            var history = records.history();
            findTops(orphans, history);
            while (!waiting.isEmpty()) {
                place(waiting.remove(), orphans, history);
            }
            shown = walkWithStandIns();
            for (var folder : shown.reached.keySet()) {
                if (!contents.containsKey(folder)
                        && history.placesOf(folder).stream()
                                .anyMatch(place -> place.type() == EntryRecord.Type.REMOVED_FOLDER)) {
                    removed.add(folder);
                }
            }
        }
        int copies =
                contents.values().stream().mapToInt(content -> content.copies).sum();
        int secondNames = shown.entries.values().stream()
                .filter(all -> all.size() > 1)
                .mapToInt(List::hashCode)
                .sum();
        var suspects = new HashMap<String, Suspects>();
        contents.forEach((path, content) -> {
            if (content.suspects != null) {
                suspects.put(path, content.suspects);
            }
        });
        return new FolderGraph(
                shown.entries,
                shown.loops,
                placed.values().stream().collect(Collectors.groupingBy(FolderGraph.StandIn::parent)),
                unnamed,
                removed,
                suspects,
                Objects.hash(copies, secondNames, placed, unnamed, shown.loops));
    }

    /** Only the top of each orphaned tree needs a place, and one folder of each ring. */
    private void findTops(SortedSet<String> orphans, RecordHistory history) {
        orphans.forEach(orphan -> linksIn(orphan).forEach(link -> ids.put(link.target(), link.id())));
        // An earlier "Lost and found" may have lost its ID. What it leads to must not get a second place in it.
        for (int attempt = 0, lastFound = 0; attempt < lastFound + LONGEST_GAP_IN_IDS; attempt++) {
            var id = lostAndFoundId(attempt);
            var folder = contentOf(id);
            ids.put(folder, id);
            lastFound = contents.containsKey(folder) ? attempt : lastFound;
        }
        var order = new LinkWalk(folder -> orphans.contains(folder) ? linksIn(folder) : List.of());
        // A ring is broken at the folder where the walk enters it, which should be one that has lain outside it.
        orphans.stream()
                .sorted(Comparator.comparing(orphan -> history.placesOf(orphan).stream()
                        .allMatch(place -> orphans.contains(contentOf(place.parent())))))
                .forEach(order::from);
        // What lies under a folder that cannot be read, or whose ID has not been synced yet, only looks orphaned.
        boolean seesAll = contents.values().stream().noneMatch(content -> content.unreadable);
        for (var orphan : order.finished.reversed()) {
            if (!orphans.contains(orphan) || walk.reached.containsKey(orphan)) {
                continue;
            }
            var places = history.placesOf(orphan);
            var id = !places.isEmpty()
                    ? places.getFirst().folder()
                    : ids.containsKey(orphan) ? ids.get(orphan) : ownId(orphan);
            if (id != null
                    && (seesAll
                            || !(places.isEmpty()
                                    || isUnreadable(places.getFirst().parent())))) {
                addTop(orphan, id);
                continue;
            }
            unnamed.add(requireNonNull(contents.get(orphan)).paths.getFirst());
            if (id != null) {
                walk.from(orphan);
            }
        }
    }

    private boolean isUnreadable(DirectoryId folder) {
        var content = contents.get(contentOf(folder));
        return content != null && content.unreadable;
    }

    private @Nullable DirectoryId ownId(String orphan) {
        return requireNonNull(contents.get(orphan)).paths.stream()
                .flatMap(path -> Stream.ofNullable(disk.ownIdIn(path)))
                .findFirst()
                .orElse(null);
    }

    private void addTop(String folder, DirectoryId id) {
        if (walk.from(folder)) {
            ids.put(folder, id);
            waiting.add(folder);
        }
    }

    private void place(String top, Set<String> orphans, RecordHistory history) {
        var places = history.placesOf(top);
        for (var place : places) {
            var parent = contentOf(place.parent());
            if (walk.reached.containsKey(parent)
                    ? !liesUnder(parent, top)
                    : !history.placesOf(parent).isEmpty()) {
                addTop(parent, place.parent());
                show(top, place.parent(), place.name(), orphans.contains(top));
                return;
            }
        }
        show(
                top,
                lostAndFound(),
                places.isEmpty() ? nameFor(top) : places.getFirst().name(),
                orphans.contains(top));
    }

    private void show(String top, DirectoryId parent, String name, boolean isOrphan) {
        var entryFile = EntryFile.standIn(top, requireNonNull(ids.get(top)));
        placed.put(top, new FolderGraph.StandIn(parent, name, entryFile, isOrphan));
    }

    private boolean liesUnder(String folder, String top) {
        var above = walk.reached.get(folder);
        while (above != null && !above.equals(top)) {
            var standIn = placed.get(above);
            above = standIn == null ? null : walk.reached.get(contentOf(standIn.parent()));
        }
        return above != null;
    }

    /** For a folder whose own name is not known. */
    static String nameFor(String contentFolder) {
        return "folder-"
                + contentFolder.replaceAll("^d/|[^A-Z2-7]", "").substring(0, 8).toLowerCase(Locale.ROOT);
    }

    /** The one that is stored, or else one with an ID that every machine comes to. */
    private DirectoryId lostAndFound() {
        var node = disk.names().encrypt(Layout.LOST_AND_FOUND, DirectoryId.ROOT).node();
        for (var link : linksIn(root)) {
            if (link.entryFile().node().equals(node) && link.entryFile().file().equals(Layout.FOLDER_FILE)) {
                return link.id();
            }
        }
        for (int attempt = 0; ; attempt++) {
            var id = lostAndFoundId(attempt);
            var folder = contentOf(id);
            if (walk.from(folder)) {
                ids.put(folder, id);
                show(folder, DirectoryId.ROOT, Layout.LOST_AND_FOUND, false);
            }
            var standIn = placed.get(folder);
            if (standIn != null && standIn.parent().equals(DirectoryId.ROOT)) {
                return id;
            }
        }
    }

    private DirectoryId lostAndFoundId(int attempt) {
        return new DirectoryId(
                UUID.nameUUIDFromBytes((root + attempt).getBytes(UTF_8)).toString());
    }

    private LinkWalk walkWithStandIns() {
        if (placed.isEmpty()) {
            return walk;
        }
        var added = new HashMap<String, List<ContentIndex.Link>>();
        placed.forEach((top, standIn) -> added.computeIfAbsent(
                        contentOf(standIn.parent()), parent -> new ArrayList<>(linksIn(parent)))
                .add(new ContentIndex.Link(standIn.entryFile(), requireNonNull(ids.get(top)), top)));
        var shown = new LinkWalk(folder -> added.getOrDefault(folder, linksIn(folder)));
        shown.from(root);
        return shown;
    }
}
