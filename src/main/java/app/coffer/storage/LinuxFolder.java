package app.coffer.storage;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.os.Change;
import app.coffer.os.Space;
import app.coffer.os.Special;
import app.coffer.os.Stat;
import app.coffer.os.Xattrs;
import app.coffer.os.syscalls.Libc;
import app.coffer.os.syscalls.NativeCall;
import app.coffer.os.syscalls.Syscall;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A folder's descriptor. NIO cannot do this job on Linux: it has no {@code fstat} or {@code futimens} on an open file
 * and no {@code renameat2}, and to set a time it opens the file, which blocks on a FIFO and fails on mode 0200.
 */
final class LinuxFolder implements StoredFolder {
    private static final int CLOSED = -1;
    private static final int AS_FOLDER = Libc.O_PATH | Libc.O_DIRECTORY | Libc.O_CLOEXEC;
    private static final int FOR_LISTING = Libc.O_RDONLY | Libc.O_DIRECTORY | Libc.O_CLOEXEC;
    // Without O_NONBLOCK, a FIFO in a file's place would hang the open.
    private static final int AS_FILE = Libc.O_NOFOLLOW | Libc.O_NONBLOCK | Libc.O_NOCTTY | Libc.O_CLOEXEC;
    private static final int RESOLVE_NO_SYMLINKS = 4;
    private static final int OPEN_HOW_BYTES = 24;
    private static final int RENAME_NOREPLACE = 1;
    private static final int RENAME_EXCHANGE = 2;

    static final int STATFS_BYTES = 120;
    private static final int ST_RDONLY = 1;
    private static final int F_TYPE = 0;
    private static final int F_NAMELEN = 8;

    private static final long NFS = 0x6969;

    /** By their numbers in statfs(2): ext4, XFS, Btrfs, ZFS, F2FS, bcachefs, tmpfs, overlayfs and NFS. */
    private static final Set<Long> DEPENDABLE = Set.of(
            0xef53L, 0x58465342L, 0x9123683eL, 0x2fc12fc1L, 0xf2f52010L, 0xca451a4eL, 0x01021994L, 0x794c7630L, NFS);

    private static final long LEASE_PATIENCE_NANOS = Duration.ofMinutes(1).toNanos();
    private static final long LEASE_POLL_NANOS = Duration.ofMillis(20).toNanos();
    private static final int R_OK = 4;
    private static final int W_OK = 2;

    private volatile int descriptor;

    private LinuxFolder(long descriptor) {
        this.descriptor = (int) descriptor;
    }

    static LinuxFolder open(Path path) throws FsException {
        try (var call = NativeCall.begin()) {
            return new LinuxFolder(
                    Libc.check(call.call(Syscall.OPENAT, Libc.AT_FDCWD, call.text(path.toString()), AS_FOLDER, 0, 0)));
        }
    }

    @Override
    public LinuxFolder openFolder(String path) throws FsException {
        long result = openWithoutLinks(path, AS_FOLDER);
        // Kernels before 5.6 lack the call, and some containers forbid it.
        if (result == -Libc.ENOSYS || result == -Libc.EPERM) {
            return openStepByStep(path);
        }
        return new LinuxFolder(Libc.check(result));
    }

    private long openWithoutLinks(String path, int flags) {
        try (var call = NativeCall.begin()) {
            int how = call.reserve(OPEN_HOW_BYTES);
            call.bytes().putLong(how, flags).putLong(how + 8, 0).putLong(how + 16, RESOLVE_NO_SYMLINKS);
            return call.call(Syscall.OPENAT2, descriptor, call.text(path), call.addressOf(how), OPEN_HOW_BYTES, 0);
        }
    }

    LinuxFolder openStepByStep(String path) throws FsException {
        int slash = path.indexOf('/');
        if (slash < 0) {
            return new LinuxFolder(openAt(path, AS_FOLDER | Libc.O_NOFOLLOW, 0));
        }
        try (var first = openStepByStep(path.substring(0, slash))) {
            return first.openStepByStep(path.substring(slash + 1));
        }
    }

    @Override
    public @Nullable Stat stat(String name) throws FsException {
        return LinuxAttributes.stat(descriptor, name.equals(SELF) ? "" : name);
    }

    @Override
    public @Nullable Stat peek(String path, String name) {
        try {
            return stat(path + "/" + name);
        } catch (FsException _) {
            return null;
        }
    }

    @Override
    public List<Child> list() throws FsException {
        return LinuxListing.readAndClose(openForReading());
    }

    /** In one call, and if that fails in two, which tell the failures apart. */
    @Override
    public List<Child> listAt(String path) throws FsException {
        long result = openWithoutLinks(path, FOR_LISTING);
        return result < 0 ? StoredFolder.super.listAt(path) : LinuxListing.readAndClose((int) result);
    }

    /** Likewise. */
    @Override
    public StoredFile openFileAt(String path, String name, boolean writable) throws FsException {
        long result = openWithoutLinks(path + "/" + name, fileFlags(writable));
        return result < 0 ? StoredFolder.super.openFileAt(path, name, writable) : regularFile((int) result);
    }

    @Override
    public StoredFile openFile(String name, boolean writable) throws FsException {
        return regularFile(openPastLease(name, fileFlags(writable)));
    }

    private static int fileFlags(boolean writable) {
        return AS_FILE | (writable ? Libc.O_RDWR : Libc.O_RDONLY);
    }

    private static StoredFile regularFile(int opened) throws FsException {
        var file = new LinuxFile(opened);
        try {
            var kind = file.stat().kind();
            if (kind != Kind.FILE) {
                throw kind == Kind.FOLDER
                        ? new FsException(Errno.IS_A_FOLDER)
                        : Errno.INVALID.because("why.notRegular");
            }
            return file;
        } catch (FsException e) {
            file.close();
            throw e;
        }
    }

    @Override
    public StoredFile createFile(String name, int mode) throws FsException {
        var file = new LinuxFile(openAt(name, AS_FILE | Libc.O_RDWR | Libc.O_CREAT | Libc.O_EXCL, mode));
        try {
            if (file.stat().mode() != mode) {
                file.change(Change.ofMode(mode));
            }
        } catch (FsException _) {
            // A disk that keeps no modes, such as exFAT, still holds the file.
        }
        return file;
    }

    @Override
    public void createFolder(String name, int mode) throws FsException {
        callOnName(Syscall.MKDIRAT, name, mode, 0);
    }

    @Override
    public void createSpecial(String name, Special special, int mode) throws FsException {
        long result;
        try (var call = NativeCall.begin()) {
            result = call.call(
                    Syscall.MKNODAT,
                    descriptor,
                    call.text(name),
                    special.type().bits() | mode,
                    Integer.toUnsignedLong(special.device()),
                    0);
        }
        // Anyone may make a FIFO or a socket, so the refusal is the disk's.
        if (result == -Libc.EPERM && !special.isDevice()) {
            throw new FsException(Errno.NOT_SUPPORTED);
        }
        Libc.check(result);
        try {
            change(name, Change.ofMode(mode));
        } catch (FsException _) {
            // It stays, with what the umask left of the mode.
        }
    }

    @Override
    public void hardLink(String name, StoredFolder to, String newName) throws FsException {
        long result;
        try (var call = NativeCall.begin()) {
            result = call.call(
                    Syscall.LINKAT, descriptor, call.text(name), ((LinuxFolder) to).descriptor, call.text(newName), 0);
        }
        // That is how exFAT and many shares say it.
        if (result == -Libc.EPERM) {
            throw new FsException(Errno.NOT_SUPPORTED);
        }
        Libc.check(result);
    }

    @Override
    public Xattrs xattrs(String name) {
        return new LinuxXattrs(descriptor, name);
    }

    @Override
    public void rename(String name, StoredFolder to, String newName) throws FsException {
        Libc.check(rename(name, to, newName, 0));
    }

    @Override
    public boolean renameIfFree(String name, StoredFolder to, String newName) throws FsException {
        long result = rename(name, to, newName, RENAME_NOREPLACE);
        if (lacksFlag(result)) {
            return StoredFolder.super.renameIfFree(name, to, newName);
        }
        return result != -Libc.numberOf(Errno.EXISTS) && Libc.check(result) == 0;
    }

    private static boolean lacksFlag(long result) {
        return result == -Libc.EINVAL || result == -Libc.ENOSYS || result == -Libc.numberOf(Errno.NOT_SUPPORTED);
    }

    @Override
    public boolean exchange(String name, StoredFolder to, String otherName) throws FsException {
        long result = rename(name, to, otherName, RENAME_EXCHANGE);
        if (lacksFlag(result)) {
            return false;
        }
        Libc.check(result);
        return true;
    }

    private long rename(String name, StoredFolder to, String newName, int flags) {
        try (var call = NativeCall.begin()) {
            return call.call(
                    Syscall.RENAMEAT2,
                    descriptor,
                    call.text(name),
                    ((LinuxFolder) to).descriptor,
                    call.text(newName),
                    flags);
        }
    }

    @Override
    public void removeFile(String name) throws FsException {
        unlink(name, 0);
    }

    @Override
    public void removeFolder(String name) throws FsException {
        unlink(name, Libc.AT_REMOVEDIR);
    }

    private void unlink(String name, int flags) throws FsException {
        try (var call = NativeCall.begin()) {
            Libc.check(LateReleases.unlink(call, descriptor, call.text(name), flags));
        }
    }

    @Override
    public void change(String name, Change change) throws FsException {
        LinuxAttributes.change(descriptor, name, change);
    }

    @Override
    public void checkAccess(String name, boolean read, boolean write) throws FsException {
        callOnName(Syscall.FACCESSAT, name, (read ? R_OK : 0) | (write ? W_OK : 0), 0);
    }

    @Override
    public boolean isDependable() {
        return DEPENDABLE.contains(statfs(F_TYPE));
    }

    /** Null unless every change goes through this kernel, which can then tell of it. */
    @Nullable
    String pathForEvents() {
        return isDependable() && statfs(F_TYPE) != NFS ? "/proc/self/fd/" + descriptor : null;
    }

    @Override
    public int longestName() {
        long claimed = statfs(F_NAMELEN);
        return claimed > 0 ? (int) Math.min(claimed, USUAL_NAME_BYTES) : USUAL_NAME_BYTES;
    }

    /** Zero if the disk does not say. */
    private long statfs(int field) {
        try (var call = NativeCall.begin()) {
            var statfs = call.memory(STATFS_BYTES);
            return call.call(Syscall.FSTATFS, descriptor, statfs.address()) == 0
                    ? statfs.getAtIndex(JAVA_LONG, field)
                    : 0;
        }
    }

    @Override
    public void sync() throws FsException {
        try (var folder = new LinuxFile(openForReading())) {
            folder.sync();
        }
    }

    @Override
    public Space space() throws FsException {
        LateReleases.finish();
        try (var call = NativeCall.begin()) {
            var statfs = call.memory(STATFS_BYTES);
            Libc.check(call.call(Syscall.FSTATFS, descriptor, statfs.address()));
            long block = statfs.getAtIndex(JAVA_LONG, 9);
            return new Space(
                    block * statfs.getAtIndex(JAVA_LONG, 2),
                    block * statfs.getAtIndex(JAVA_LONG, 3),
                    block * statfs.getAtIndex(JAVA_LONG, 4),
                    statfs.getAtIndex(JAVA_LONG, 5),
                    statfs.getAtIndex(JAVA_LONG, 6),
                    (statfs.getAtIndex(JAVA_LONG, 10) & ST_RDONLY) != 0);
        }
    }

    @Override
    public synchronized void close() {
        int open = descriptor;
        if (open != CLOSED) {
            descriptor = CLOSED;
            try (var call = NativeCall.begin()) {
                call.call(Syscall.CLOSE, open, 0);
            }
        }
    }

    private int openForReading() throws FsException {
        return openAt(SELF, FOR_LISTING, 0);
    }

    /** A file server or sync client that holds a lease is asked to let go, and the kernel takes it away if it does not. */
    private int openPastLease(String name, int flags) throws FsException {
        try (var call = NativeCall.begin()) {
            long path = call.text(name);
            long tries = LEASE_PATIENCE_NANOS / LEASE_POLL_NANOS;
            long result;
            while ((result = call.call(Syscall.OPENAT, descriptor, path, flags, 0, 0)) == -Libc.EAGAIN && tries-- > 0) {
                LockSupport.parkNanos(LEASE_POLL_NANOS);
            }
            return (int) Libc.check(result);
        }
    }

    private int openAt(String name, int flags, int mode) throws FsException {
        return (int) callOnName(Syscall.OPENAT, name, flags, mode);
    }

    private long callOnName(Syscall syscall, String name, long first, long second) throws FsException {
        try (var call = NativeCall.begin()) {
            long path = call.text(name);
            long result = call.call(syscall, descriptor, path, first, second, 0);
            return Libc.check(
                    LateReleases.madeRoom(result) ? call.call(syscall, descriptor, path, first, second, 0) : result);
        }
    }
}
