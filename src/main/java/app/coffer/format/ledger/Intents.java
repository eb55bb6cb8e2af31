package app.coffer.format.ledger;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import app.coffer.os.PrivateFolders;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The names that this device has changed, and not recorded yet. Their keyed hashes lie in a mapped file in the state
 * folder, which outlives a killed process. So after a crash the device knows which differences are its own doing.
 */
public final class Intents {
    private static final String SUFFIX = ".intents";
    private static final int SLOTS = 1 << 18;
    private static final ValueLayout.OfLong SLOT = JAVA_LONG.withOrder(ByteOrder.BIG_ENDIAN);

    /** Systems write a changed page back within half of this. */
    private static final Duration WRITE_BACK = Duration.ofMinutes(1);

    private static final Duration DOUBTFUL_FOR = Duration.ofDays(7);

    // All guarded by this object's monitor.
    private final Set<Long> owed = new HashSet<>();
    private final Set<Long> doubtful = new HashSet<>();
    private @Nullable Path doubtfulFile;
    private final List<Path> leftBehind = new ArrayList<>();
    private Instant powerCutFrom = Instant.MAX;
    private Instant powerCutUntil = Instant.MIN;
    private @Nullable Path folder;
    private long fileNumber;
    private @Nullable Mapped mapped;
    private long added;
    private long cleared;
    private boolean mustStay;

    private record Mapped(Path file, Arena arena, MemorySegment slots) {}

    /** Takes over what earlier writers left. */
    synchronized void load(LocalCopy copy, RandomGenerator random) {
        folder = copy.path();
        doubtfulFile = folder.resolve("doubtful");
        fileNumber = random.nextLong();
        try {
            for (var file : LocalCopy.children(folder, "*" + SUFFIX)) {
                leftBehind.add(file);
                read(file, owed);
                var booted = copy.installation().booted();
                if (Files.getLastModifiedTime(file).toInstant().isBefore(booted)) {
                    powerCutFrom = lastRecorded(copy.path()).minus(WRITE_BACK);
                    powerCutUntil = booted;
                }
            }
            if (Files.exists(doubtfulFile)
                    && Files.getLastModifiedTime(doubtfulFile)
                            .toInstant()
                            .plus(DOUBTFUL_FOR)
                            .isAfter(Instant.now())) {
                read(doubtfulFile, doubtful);
            }
        } catch (IOException _) {
            // The device's last changes then show as changes from elsewhere.
        }
        owed.remove(0L);
    }

    private static void read(Path file, Set<Long> into) throws IOException {
        var slots = ByteBuffer.wrap(Files.readAllBytes(file)).asLongBuffer();
        while (slots.hasRemaining()) {
            into.add(slots.get());
        }
    }

    private static Instant lastRecorded(Path copy) throws IOException {
        var last = Instant.EPOCH;
        for (var file : LocalCopy.children(copy, "{written,*" + SUFFIX + "}")) {
            var modified = Files.getLastModifiedTime(file).toInstant();
            last = modified.isAfter(last) ? modified : last;
        }
        return last;
    }

    /** For before the name is changed. */
    public synchronized void add(long token) {
        if (mapped == null && folder != null) {
            mapped = map(folder.resolve(HexFormat.of().toHexDigits(fileNumber) + SUFFIX));
            folder = null;
        }
        if (mapped != null) {
            mapped.slots.setAtIndex(SLOT, added++ % SLOTS, token);
        }
    }

    @SuppressWarnings("MustBeClosedChecker") // It lives until the vault is locked.
    private static @Nullable Mapped map(Path file) {
        try {
            PrivateFolders.create(file.resolveSibling(""));
            // Written out, since a full disk would kill the process at its first touch of a hole.
            Files.write(file, new byte[SLOTS * Long.BYTES]);
            try (var channel = FileChannel.open(file, READ, WRITE)) {
                var arena = Arena.ofShared();
                return new Mapped(file, arena, channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size(), arena));
            }
        } catch (IOException _) {
            return null;
        }
    }

    /** For {@link #clearBefore}, once all that was added until now has been recorded. */
    public synchronized long mark() {
        return added;
    }

    public synchronized void clearBefore(long mark) {
        for (cleared = Math.max(cleared, added - SLOTS); mapped != null && cleared < mark; cleared++) {
            if (!owed.contains(mapped.slots.getAtIndex(SLOT, cleared % SLOTS))) {
                mapped.slots.setAtIndex(SLOT, cleared % SLOTS, 0);
            }
        }
    }

    /** For a change that only a comparison can record. */
    public synchronized void owe(long token) {
        if (owed.size() < SLOTS && owed.add(token)) {
            add(token);
        }
    }

    public synchronized boolean isOwed(long token) {
        return owed.contains(token);
    }

    /** A power cut takes the file's last pages with it, so the time of a change has to tell. */
    public synchronized boolean wasJustBeforePowerCut(Instant changed) {
        return changed.isAfter(powerCutFrom) && changed.isBefore(powerCutUntil);
    }

    /** Whether an earlier writer ended without locking. */
    synchronized boolean followsCrash() {
        return !leftBehind.isEmpty();
    }

    public synchronized boolean isInDebt() {
        return followsCrash() || !owed.isEmpty();
    }

    public synchronized Set<Long> debts() {
        return Set.copyOf(owed);
    }

    /**
     * For names where what this device did may show only as the sync goes on: a deleted file whose record is yet to come,
     * or a conflict that it has settled. For a week, or until it records the name anew, it takes such a change as its own.
     */
    public synchronized void mayOwe(Collection<Long> tokens) {
        if (doubtful.addAll(tokens)) {
            keepDoubtful();
        }
    }

    public synchronized void recorded(long token) {
        if (doubtful.remove(token)) {
            keepDoubtful();
        }
    }

    private void keepDoubtful() {
        if (doubtfulFile != null) {
            var bytes = ByteBuffer.allocate(Math.min(doubtful.size(), SLOTS) * Long.BYTES);
            doubtful.stream().limit(SLOTS).forEach(bytes::putLong);
            try {
                Files.write(doubtfulFile, bytes.array());
            } catch (IOException _) {
                // They hold until the vault is locked.
            }
        }
    }

    public synchronized boolean mayBeOwed(long token) {
        return doubtful.contains(token);
    }

    /** A comparison has recorded these, and all that earlier writers left. */
    public synchronized void settle(Set<Long> debts) {
        debts.forEach(owed::remove);
        mayOwe(debts);
        powerCutUntil = Instant.MIN;
        leftBehind.removeIf(file -> file.toFile().delete() || Files.notExists(file));
    }

    /** The next writer is to take it for a crash. */
    synchronized void leaveBehind() {
        mustStay = true;
    }

    synchronized void close() {
        folder = null;
        if (mapped != null) {
            mapped.arena.close();
            if (owed.isEmpty() && !mustStay) {
                var _ = mapped.file.toFile().delete();
            }
            mapped = null;
        }
    }
}
