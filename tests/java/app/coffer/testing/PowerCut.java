package app.coffer.testing;

import app.coffer.api.FsException;
import app.coffer.os.Identity;
import app.coffer.storage.StoredFile;
import app.coffer.storage.StoredFolder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;

/**
 * Wraps the storage under a vault as a journaling disk behaves when the power fails: the changes to folders up to that
 * moment stay, and of the writes that were not synced, all or any one are lost.
 */
public final class PowerCut {
    private static final int SECTOR = 512;

    private final List<Write> unsynced = new ArrayList<>();
    private final List<StoredFile> opened = new ArrayList<>();

    private record Write(
            StoredFile file, Identity identity, long position, ByteBuffer before, int length, long oldSize) {}

    public StoredFolder wrap(StoredFolder folder) {
        return Interceptor.wrap(folder, this::intercept);
    }

    private synchronized boolean intercept(Object real, String method, Object[] arguments) throws FsException {
        if (!(real instanceof StoredFile file)) {
            return true;
        }
        var stat = file.stat();
        switch (method) {
            case "write" -> {
                var before = new byte[(int) arguments[3]];
                int count = file.read((long) arguments[0], before, 0, before.length);
                unsynced.add(new Write(
                        file,
                        stat.identity(),
                        (long) arguments[0],
                        ByteBuffer.wrap(before, 0, count),
                        before.length,
                        stat.size()));
            }
            case "sync", "syncData" -> unsynced.removeIf(write -> write.identity.equals(stat.identity()));
            // It stays open, so that its writes can be taken back whatever it is called by then.
            case "close" -> {
                opened.add(file);
                return false;
            }
            default -> {}
        }
        return true;
    }

    public synchronized int unsyncedWrites() {
        return unsynced.size();
    }

    /** As on ext4: no file has grown. */
    public synchronized void loseAll() throws FsException {
        for (var write : unsynced.reversed()) {
            restore(write);
            write.file.truncate(Math.min(write.file.stat().size(), write.oldSize));
        }
    }

    /** As on disks that store a length before the data: what the write added is zeros. */
    public synchronized void lose(int index) throws FsException {
        var write = unsynced.get(index);
        write.file.write(
                write.position,
                new byte[write.length],
                0,
                Math.clamp(write.file.stat().size() - write.position, 0, write.length));
        restore(write);
    }

    /**
     * As any disk may: each sector holds what it did after any of the writes since the last sync, and a file that has
     * grown may have any length since.
     */
    public synchronized void loseSectors(Random random) throws FsException {
        var reached = new HashSet<List<Object>>();
        double share = random.nextDouble();
        for (var write : unsynced.reversed()) {
            var old = new byte[write.length];
            write.before.get(0, old, 0, write.before.remaining());
            long size = write.file.stat().size();
            long end = Math.min(size, write.position + write.length);
            for (long at = write.position, next; at < end; at = next) {
                next = Math.min(end, (at / SECTOR + 1) * SECTOR);
                var sector = List.<Object>of(write.identity, at / SECTOR);
                if (reached.contains(sector) || random.nextDouble() > share) {
                    reached.add(sector);
                } else {
                    write.file.write(at, old, (int) (at - write.position), (int) (next - at));
                }
            }
            if (write.oldSize < end && random.nextInt(4) == 0) {
                write.file.truncate(random.nextLong(write.oldSize, end));
            }
        }
    }

    /** The slots of the journals in this folder are mapped into memory, and never synced. */
    public static void loseSlots(Path journals) throws IOException {
        for (var file : Trees.below(journals)) {
            if (file.toString().endsWith(".journal")) {
                var bytes = Files.readAllBytes(file);
                Arrays.fill(bytes, 4096, bytes.length, (byte) 0);
                Files.write(file, bytes);
            }
        }
    }

    private static void restore(Write write) throws FsException {
        var before = new byte[write.before.remaining()];
        write.before.duplicate().get(before);
        write.file.write(
                write.position, before, 0, Math.clamp(write.file.stat().size() - write.position, 0, before.length));
    }

    public synchronized void closeFiles() throws FsException {
        for (var file : opened) {
            file.close();
        }
    }
}
