package app.coffer.format.ledger;

import app.coffer.format.DirectoryId;
import app.coffer.format.ledger.Holding.Contents;
import app.coffer.format.ledger.LedgerRecord.Past;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What this device has done to one name, from which its next record is made.
 *
 * @param was null if it is not known what the name held before
 * @param between the versions that it held for a moment only, the latest first
 */
public record EntryChange(
        DirectoryId parent,
        String name,
        Deed deed,
        @Nullable Holding was,
        Holding now,
        List<Long> between,
        Map<Long, Long> rewrites) {

    /** For what was not done here, or is not known to have been. */
    public static EntryChange found(DirectoryId parent, String name, Deed deed, Holding now) {
        return new EntryChange(parent, name, deed, null, now, List.of(), Map.of());
    }

    /** It replaces the records that have been true here. Any other is of a change made elsewhere at the same time. */
    LedgerRecord after(EntryHistory history, Writer writer, long number, long millis) {
        long device = writer.device();
        if (history.isEmpty() && !(was instanceof Contents) && between.isEmpty()) {
            return new LedgerRecord(
                    history.key(),
                    parent,
                    name,
                    writer,
                    number,
                    deed,
                    millis,
                    now,
                    Map.of(device, 1L),
                    List.of(),
                    Map.of());
        }
        boolean wasOwnEntry =
                was instanceof Holding.Folder && history.matching(was).stream().anyMatch(history::isSeen);
        var onceTrue = Collections.<LedgerRecord>newSetFromMap(new IdentityHashMap<>());
        onceTrue.addAll(history.onceTrue());
        var replaced = history.records().stream()
                .filter(one -> one.device() == device || onceTrue.contains(one) || (wasSurely(one) && !wasOwnEntry))
                .toList();
        var vector = new HashMap<>(Map.of(device, history.countOf(device) + 1));
        for (var one : replaced) {
            one.vector().forEach((other, count) -> {
                if (vector.size() < LedgerRecord.MOST_DEVICES || vector.containsKey(other)) {
                    vector.merge(other, count, Math::max);
                }
            });
        }
        return new LedgerRecord(
                history.key(),
                parent,
                name,
                writer,
                number,
                deed,
                millis,
                now,
                vector,
                past(history, replaced, device),
                allRewrites(replaced));
    }

    private boolean wasSurely(LedgerRecord record) {
        var holding = record.holds();
        // A folder or link that was moved away and back looks as it did before.
        boolean isFile = holding instanceof Contents file && !file.link();
        if (record.deed().bringsFromAnotherName() && !isFile) {
            return false;
        }
        if (was instanceof Contents file && !file.isRead()) {
            return holding instanceof Contents known && known.modified() == file.modified() && known.matches(file);
        }
        // A twin's bytes are not the record's, and a sync client brings those all the same.
        return was != null && holding.isExactly(was);
    }

    /**
     * Only what a device knowingly did away with counts as an earlier version. One that an app without records has moved
     * away may well be moved back.
     */
    private List<Past> past(EntryHistory history, List<LedgerRecord> replaced, long device) {
        var gone = new ArrayList<Long>();
        if (was instanceof Contents file) {
            gone.addAll(List.of(file.version(), file.twin()));
            for (var one : replaced) {
                if (one.holds() instanceof Contents known && known.matches(file)) {
                    gone.addAll(List.of(known.version(), known.twin()));
                }
            }
        }
        var past = new ArrayList<Past>();
        between.stream()
                .filter(version -> !gone.contains(version))
                .forEach(version -> past.add(new Past(version, null, 0)));
        var own =
                history.newest().stream().filter(one -> one.device() == device).findFirst();
        // A long write is recorded now and then, and is still one change.
        own.filter(last -> last.deed() != deed || !isWrittenOn(last.holds())).ifPresent(last -> {
            long version = last.holds() instanceof Contents file && gone.contains(file.version())
                    ? file.version()
                    : Holding.UNKNOWN;
            past.add(new Past(version, last.deed(), last.millis()));
        });
        gone.forEach(version -> past.add(new Past(version, null, 0)));
        own.ifPresent(last -> past.addAll(last.past()));
        replaced.forEach(one -> one.past().forEach(earlier -> past.add(new Past(earlier.version(), null, 0))));
        return withoutRepeats(past, history);
    }

    private boolean isWrittenOn(Holding before) {
        return deed == Deed.CREATED
                && before instanceof Contents one
                && now instanceof Contents other
                && one.header() == other.header();
    }

    private List<Past> withoutRepeats(List<Past> past, EntryHistory history) {
        var taken = new HashSet<>(List.of(Holding.UNKNOWN));
        if (now instanceof Contents file) {
            taken.addAll(List.of(file.version(), file.twin()));
        }
        var kept = new ArrayList<Past>();
        // What came after a version that is accepted again is not earlier than it.
        boolean later = deed == Deed.ACCEPTED
                && now instanceof Contents file
                && history.records().stream().anyMatch(one -> one.hasInPast(file.version()));
        for (var one : past) {
            later &= !(now instanceof Contents file && file.isVersion(one.version()));
            long version = !later && taken.add(one.version()) ? one.version() : Holding.UNKNOWN;
            if ((version != Holding.UNKNOWN || one.deed() != null) && kept.size() < LedgerRecord.MOST_PAST) {
                kept.add(new Past(version, one.deed(), one.millis()));
            }
        }
        return kept;
    }

    private Map<Long, Long> allRewrites(List<LedgerRecord> replaced) {
        if (!(now instanceof Contents file && was instanceof Contents before) || file.header() != before.header()) {
            return Map.of();
        }
        var all = new LinkedHashMap<Long, Long>();
        replaced.stream().filter(this::wasSurely).forEach(one -> all.putAll(one.rewrites()));
        all.putAll(rewrites);
        while (all.size() > LedgerRecord.MOST_REWRITES) {
            all.pollFirstEntry();
        }
        return all;
    }
}
