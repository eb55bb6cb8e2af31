package app.coffer.drive.kernel;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.drive.HandleTable;
import app.coffer.drive.PosixRequests;
import app.coffer.drive.RunningPrograms;
import app.coffer.fs.FileTree;
import app.coffer.fs.Handle;
import app.coffer.os.syscalls.Libc;

/** The requests on files' contents. */
final class FileRequests {
    private static final int FOPEN_KEEP_CACHE = 1 << 1;
    private static final int FOPEN_NOFLUSH = 1 << 5;
    private static final int WRITE_IN_BYTES = 40;
    private static final int OPEN_KILL_SUIDGID = 1;
    private static final int WRITE_KILL_SUIDGID = 1 << 2;

    private final FileTree tree;
    private final KernelNodes nodes;
    private final NameRequests names;
    private final SetIdBits setIdBits;
    private final Caching caching;
    private final Leases leases;
    private final RunningPrograms programs = new RunningPrograms();
    private final HandleTable<Handle> handles = new HandleTable<>();

    FileRequests(
            FileTree tree, KernelNodes nodes, NameRequests names, SetIdBits setIdBits, Caching caching, Leases leases) {
        this.leases = leases;
        this.caching = caching;
        this.setIdBits = setIdBits;
        this.tree = tree;
        this.nodes = nodes;
        this.names = names;
    }

    /** {@code fuse_open_in}. */
    void open(Request request, Reply reply) throws FsException {
        int flags = request.intAt(0);
        var node = nodes.get(request.node());
        if ((request.intAt(4) & OPEN_KILL_SUIDGID) != 0) {
            setIdBits.clear(node);
        }
        var handle = programs.open(tree, node, flags);
        var access = PosixRequests.access(flags);
        int how = caching.flagsFor(node, access) | (access.writes() ? 0 : FOPEN_NOFLUSH);
        try {
            how |= !PosixRequests.truncates(flags) && leases.opened(node, request.process()) ? FOPEN_KEEP_CACHE : 0;
        } catch (FsException e) {
            programs.close(handle);
            throw e;
        }
        reply.opened(handles.add(handle), how);
    }

    static boolean mayChangeFile(Request open) {
        return PosixRequests.truncates(open.intAt(0)) || (open.intAt(4) & OPEN_KILL_SUIDGID) != 0;
    }

    /** {@code fuse_create_in}. */
    void create(Request request, Reply reply) throws FsException {
        try {
            var handle = names.createFile(request, request.textAt(16), request.intAt(4), reply);
            reply.opened(handles.add(handle), caching.flagsFor(handle.node(), PosixRequests.access(request.intAt(0))));
        } catch (FsException e) {
            // It has arrived from outside since the kernel looked. This makes the kernel look again, and open it.
            throw e.is(Errno.EXISTS) && (request.intAt(0) & Libc.O_EXCL) == 0 ? new FsException(Errno.STALE) : e;
        }
    }

    /** {@code fuse_read_in}. */
    void read(Request request, Reply reply) throws FsException {
        reply.limitTo(request.intAt(16));
        handle(request.longAt(0)).read(request.longAt(8), reply.body());
    }

    /** {@code fuse_write_in}. */
    void write(Request request, Reply reply) throws FsException {
        int length = request.intAt(16);
        var handle = handle(request.longAt(0));
        if ((request.intAt(20) & WRITE_KILL_SUIDGID) != 0) {
            setIdBits.clear(handle.node());
        }
        handle.write(request.longAt(8), request.bytesAt(WRITE_IN_BYTES, length));
        reply.body().putInt(length).putInt(0);
    }

    /** {@code fuse_fallocate_in}. */
    void allocate(Request request) throws FsException {
        var handle = handle(request.longAt(0));
        if (request.user() != 0) {
            setIdBits.clear(handle.node());
        }
        handle.allocate(request.longAt(8), request.longAt(16), PosixRequests.allocation(request.intAt(24)));
    }

    Handle handle(long number) throws FsException {
        return handles.get(number);
    }

    void release(long handle) throws FsException {
        programs.close(handles.remove(handle));
    }
}
