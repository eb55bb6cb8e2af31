package app.coffer.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import app.coffer.crypto.Primitives;
import app.coffer.failure.CofferException;
import app.coffer.failure.Reason;
import app.coffer.json.Json;
import app.coffer.mount.MountPoints;
import app.coffer.platform.AtomicFiles;
import app.coffer.platform.Environment;
import app.coffer.platform.FileLocks;
import app.coffer.platform.Os;
import app.coffer.platform.Posix;
import app.coffer.platform.PrivateFolders;
import app.coffer.platform.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where sockets and lock files lie. It depends on no variable, so the desktop, ssh and cron all find the same daemons:
 * {@code XDG_RUNTIME_DIR} is missing under cron and goes at log-out, and a home folder can be too long for a socket.
 */
public final class RuntimeFolder {
    private static final String RECORD = ".json";
    private static final String LOCK = ".lock";

    private final Path folder;
    private final Path journals;

    public RuntimeFolder(Path folder, Path journals) {
        this.journals = journals;
        this.folder = folder;
    }

    public static RuntimeFolder of(Environment environment) {
        return new RuntimeFolder(
                environment.os() == Os.WINDOWS
                        ? environment.localAppData().resolve("Coffer/run")
                        : Path.of("/tmp/coffer-" + Integer.toUnsignedString(Posix.userId())),
                environment.stateFolder().resolve("journals"));
    }

    /** Makes the folder if need be. Anyone can make folders in {@code /tmp}, so it is checked every time. */
    public Path open() throws CofferException {
        try {
            if (!PrivateFolders.isOwn(PrivateFolders.create(folder))) {
                throw new CofferException(
                        Reason.FAILED,
                        folder + " is not yours alone, so Coffer will not keep its sockets there. "
                                + "Remove it, or have an administrator do so.");
            }
            return folder;
        } catch (IOException e) {
            throw CofferException.couldNot("use the folder " + folder, e);
        }
    }

    /** A short name for a vault's real path: a socket's whole path may have about a hundred bytes. */
    public static String keyOf(Path vault) {
        return HexFormat.of().formatHex(Primitives.sha256(vault.toString().getBytes(UTF_8)), 0, 12);
    }

    public Path socket(Path vault) throws CofferException {
        return file(vault, ".sock");
    }

    /** Not in this folder, which a restart empties. */
    public Path journal(Path vault) {
        return journals.resolve(keyOf(vault) + ".journal");
    }

    private Path file(Path vault, String suffix) throws CofferException {
        return open().resolve(keyOf(vault) + suffix);
    }

    /** Keeps a vault to one writer, or to any number of readers. Like the other locks, null if it is taken. */
    public FileLocks.@Nullable Held lock(Path vault, boolean shared, Duration patience) throws CofferException {
        return acquire(file(vault, LOCK), shared, patience);
    }

    /** Shared by the commands that are running on a vault's drive, and taken alone by the one that is to lock it. */
    public FileLocks.@Nullable Held lockRuns(Path vault, boolean shared, Duration patience) throws CofferException {
        return acquire(file(vault, ".runs"), shared, patience);
    }

    /** Keeps changes to a vault's passwords apart: two removals at once could each count on the other's password. */
    public FileLocks.@Nullable Held lockKeys(Path vault, Duration patience) throws CofferException {
        return acquire(file(vault, ".keys"), false, patience);
    }

    /** Keeps two updates of one copy apart: each would take the other's unfinished files for a crash's. */
    public FileLocks.Held claimBackup(Path destination) throws CofferException {
        var lock = acquire(file(destination, ".backup"), false, Duration.ZERO);
        if (lock == null) {
            throw new CofferException(
                    Reason.ALREADY_UNLOCKED, "Another backup to " + destination + " is running. Let it finish first.");
        }
        return lock;
    }

    private FileLocks.@Nullable Held acquire(Path file, boolean shared, Duration patience) throws CofferException {
        try {
            return FileLocks.acquire(file, shared, patience);
        } catch (IOException e) {
            throw CofferException.couldNot("take a lock in " + folder, e);
        }
    }

    public void write(DaemonRecord record) throws CofferException {
        try {
            AtomicFiles.write(file(record.vault(), RECORD), Json.write(record.toJson()));
        } catch (IOException e) {
            throw CofferException.couldNot("write to " + folder, e);
        }
    }

    public @Nullable DaemonRecord record(Path vault) throws CofferException {
        return read(file(vault, RECORD));
    }

    /** Of the daemons that are running, and of those that were killed. */
    public List<DaemonRecord> records() throws CofferException {
        var records = new ArrayList<DaemonRecord>();
        try (var files = Files.newDirectoryStream(open(), "*" + RECORD)) {
            for (var file : files) {
                var record = read(file);
                if (record != null) {
                    records.add(record);
                }
            }
        } catch (IOException e) {
            throw CofferException.couldNot("read " + folder, e);
        }
        records.sort(Comparator.comparing(DaemonRecord::vault));
        return records;
    }

    private static @Nullable DaemonRecord read(Path file) {
        try {
            return DaemonRecord.fromJson(Json.readObject(Files.readAllBytes(file)));
        } catch (IOException _) {
            return null;
        }
    }

    /** Removes a daemon's socket and record. The caller holds the vault's lock, whose file stays for that reason. */
    public void forget(Path vault) throws CofferException {
        try {
            Files.deleteIfExists(file(vault, RECORD));
            Files.deleteIfExists(socket(vault));
        } catch (IOException e) {
            throw CofferException.couldNot("clear up " + folder, e);
        }
    }

    /** Clears away the mount and the files that a killed daemon left. The caller holds the vault's lock. */
    public void clearAfterCrash(Path vault) throws CofferException {
        var record = record(vault);
        var mountPoint = record == null ? null : record.mountPoint();
        if (mountPoint != null && !isServedByAnother(vault, mountPoint)) {
            MountPoints.clearDead(mountPoint);
        }
        forget(vault);
    }

    /** The dead mount may have been cleared by hand, and the place given to another vault. */
    private boolean isServedByAnother(Path vault, Path mountPoint) throws CofferException {
        return records().stream()
                .anyMatch(other -> !other.vault().equals(vault)
                        && mountPoint.equals(other.mountPoint())
                        && !Programs.hasEnded(other.pid()));
    }

    /** Keeps the system's cleaner of old temporary files away from a running daemon's. */
    public void touch(Path vault) throws CofferException {
        var touch = Programs.find("touch");
        // By another process: the JDK opens a file to set its time, which would release this one's lock on it.
        if (touch != null) {
            Programs.run(
                    Duration.ofSeconds(10),
                    touch.toString(),
                    "-c",
                    file(vault, RECORD).toString(),
                    file(vault, LOCK).toString(),
                    socket(vault).toString());
        }
    }
}
