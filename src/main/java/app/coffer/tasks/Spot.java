package app.coffer.tasks;

import app.coffer.failure.CofferException;
import app.coffer.failure.Errno;
import app.coffer.failure.FsException;
import app.coffer.fs.Attributes;
import app.coffer.storage.Change;
import app.coffer.storage.Xattrs;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A name in a vault or on a plain disk, whether or not something lies there, so that one copier serves both ways. */
interface Spot {
    /** For messages. */
    String label();

    /** Null if nothing lies there. A link is not followed. */
    @Nullable
    Attributes attributes() throws FsException;

    /** The name as this side spells it. Two names that it cannot tell apart have the same. */
    String ownName() throws FsException;

    /** A folder's names, sorted. */
    List<String> list(Problems problems) throws FsException, CofferException;

    Spot child(String name) throws FsException;

    String readLink() throws FsException;

    Input read() throws FsException;

    /** Starts a file that replaces what lies here only once it is complete. */
    Output write() throws FsException;

    void createFolder() throws FsException;

    /** Replaces a file or link. */
    void createLink(String target) throws FsException;

    /** Gives one more name to a file on the same side. Replaces a file or link. */
    void createHardLink(Spot file) throws FsException;

    void change(Change change) throws FsException;

    /** Makes a file's contents durable. */
    void sync() throws FsException;

    /** Null if nothing lies there, or if this side cannot tell its files apart. */
    @Nullable
    Version version() throws FsException;

    /** Empty where the disk keeps none. */
    Map<String, byte[]> xattrs() throws FsException;

    void setXattr(String name, byte[] value) throws FsException;

    /** A file as it is now, under whichever of its names. */
    record Version(long device, long inode, long size, Instant modified) {}

    static Map<String, byte[]> valuesOf(Xattrs xattrs, Predicate<String> wanted) throws FsException {
        var values = new TreeMap<String, byte[]>();
        try {
            for (var name : xattrs.names()) {
                if (wanted.test(name)) {
                    values.put(name, xattrs.get(name));
                }
            }
        } catch (FsException e) {
            if (!e.is(Errno.NOT_SUPPORTED)) {
                throw e;
            }
        }
        return values;
    }

    interface Input extends AutoCloseable {
        /** Fills the array, or reads to the end, and returns the count. */
        int read(long position, byte[] into) throws FsException;

        @Override
        void close() throws FsException;
    }

    interface Output extends AutoCloseable {
        void write(long position, byte[] bytes, int length) throws FsException;

        void change(Change change) throws FsException;

        void setXattr(String name, byte[] value) throws FsException;

        void publish() throws FsException;

        /** Leaves nothing behind unless it was published. */
        @Override
        void close() throws FsException;
    }
}
