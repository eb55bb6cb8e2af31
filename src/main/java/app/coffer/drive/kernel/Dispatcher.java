package app.coffer.drive.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.drive.PosixRequests;
import app.coffer.fs.FileTree;
import app.coffer.os.Log;
import app.coffer.os.syscalls.Libc;
import java.nio.ByteOrder;
import java.util.concurrent.Executor;

/** Answers one request at a time on each thread, from the tree. It makes no system call of its own. */
final class Dispatcher {
    private static final int SMALLEST_PAGE = 4096;

    private final FileTree tree;
    private final Log log;
    private final Caching caching;
    private final KernelNodes nodes;
    private final NameRequests names;
    private final FileRequests files;
    private final ListingRequests listings;
    private final EarlyListings early;
    private final AttributeRequests attributes;
    private final ReplacedNodes replaced;

    Dispatcher(FileTree tree, Leases leases, Executor background, Log log) {
        this.tree = tree;
        this.log = log;
        var setIdBits = new SetIdBits(tree);
        replaced = new ReplacedNodes(tree, log);
        nodes = new KernelNodes(tree.root(), node -> {
            replaced.release(node);
            leases.forgotten(node);
        });
        names = new NameRequests(tree, nodes, replaced, setIdBits, leases);
        caching = new Caching(tree);
        files = new FileRequests(tree, nodes, names, setIdBits, caching, leases);
        attributes = new AttributeRequests(tree, nodes, files, setIdBits, leases);
        early = new EarlyListings(tree, leases, background, log);
        listings = new ListingRequests(tree, nodes, names, leases, early);
    }

    /**
     * Returns the length of the answer that it put into {@code reply}.
     *
     * @param succeed sends a bare success at once, in that answer's place. The program then goes on while a deletion is noted
     */
    int answer(Request request, Reply reply, Runnable succeed) {
        reply.begin();
        var opcode = request.opcode();
        int error = 0;
        try {
            if (opcode == Opcode.UNKNOWN) {
                error = Libc.ENOSYS;
            } else {
                dispatchAndCount(opcode, request, reply, succeed);
            }
        } catch (FsException e) {
            if (e.is(Errno.IO) || e.is(Errno.DAMAGED)) {
                log.failure("serving the drive", e);
            }
            error = Libc.numberOf(e.is(Errno.NOT_FOUND) && isOnNode(opcode) ? Errno.STALE : e.errno());
        } catch (RuntimeException | Error e) {
            log.failure("serving the drive", e);
            error = Libc.numberOf(Errno.IO);
        }
        return reply.finish(request.unique(), error);
    }

    /** If such a node is gone, the kernel's name for it is out of date; "stale" makes it look the name up again. */
    private static boolean isOnNode(Opcode opcode) {
        return switch (opcode) {
            case GETATTR, SETATTR, READLINK, OPEN, OPENDIR, ACCESS, LINK -> true;
            case GETXATTR, LISTXATTR, SETXATTR, REMOVEXATTR -> true;
            default -> false;
        };
    }

    /** A change that fails may have been made in part. */
    private void dispatchAndCount(Opcode opcode, Request request, Reply reply, Runnable succeed) throws FsException {
        boolean edits = opcode.edits() || (opcode == Opcode.OPEN && FileRequests.mayChangeFile(request));
        try {
            dispatch(opcode, request, reply, succeed);
        } finally {
            if (edits) {
                early.edited();
            } else if (opcode.removes()) {
                early.removed();
            }
        }
    }

    private void dispatch(Opcode opcode, Request request, Reply reply, Runnable succeed) throws FsException {
        switch (opcode) {
            case INIT -> Negotiation.answer(request, reply, caching);
            case STATFS -> reply.space(tree.space());
            case FORGET -> nodes.forget(request.node(), request.longAt(0));
            case BATCH_FORGET -> {
                var pairs = request.bytesAt(8, 16 * request.intAt(0)).order(ByteOrder.nativeOrder());
                while (pairs.hasRemaining()) {
                    nodes.forget(pairs.getLong(), pairs.getLong());
                }
            }
            case LOOKUP -> names.lookup(request, reply);
            case MKDIR -> names.createFolder(request, reply);
            case SYMLINK -> names.createLink(request, reply);
            case MKNOD -> names.createNode(request, reply);
            case UNLINK ->
                names.remove(request, () -> {
                    early.removed();
                    succeed.run();
                });
            case RMDIR -> names.removeFolder(request);
            case RENAME -> names.rename(request, 8, 0);
            case RENAME2 -> names.rename(request, 16, request.intAt(8));
            case LINK -> names.hardLink(request, reply);
            case GETATTR -> attributes.get(request, reply);
            case SETATTR -> attributes.change(request, reply);
            case GETXATTR -> attributes.getXattr(request, reply);
            case LISTXATTR -> attributes.listXattrs(request, reply);
            case SETXATTR -> attributes.setXattr(request);
            case REMOVEXATTR -> attributes.removeXattr(request);
            case ACCESS -> PosixRequests.checkAccess(tree, nodes.get(request.node()), request.intAt(0));
            case READLINK -> readLink(request, reply);
            case OPEN -> files.open(request, reply);
            case CREATE -> files.create(request, reply);
            case READ -> files.read(request, reply);
            case WRITE -> files.write(request, reply);
            case FALLOCATE -> files.allocate(request);
            case FLUSH -> files.handle(request.longAt(0)).flush();
            case FSYNC -> files.handle(request.longAt(0)).sync();
            case RELEASE -> files.release(request.longAt(0));
            case OPENDIR -> listings.open(request, reply);
            case READDIR, READDIRPLUS -> listings.read(request, reply, opcode == Opcode.READDIRPLUS);
            case FSYNCDIR -> tree.syncFolder(nodes.get(request.node()));
            case RELEASEDIR -> listings.release(request);
            case DESTROY, INTERRUPT, UNKNOWN -> {}
        }
    }

    private void readLink(Request request, Reply reply) throws FsException {
        var target = replaced.readLink(nodes.get(request.node())).getBytes(UTF_8);
        if (target.length >= SMALLEST_PAGE) {
            throw new FsException(Errno.NAME_TOO_LONG);
        }
        reply.body().put(target);
    }

    /** Closes the file of a successful {@code OPEN} that the kernel had given up on. */
    void takeBackOpen(Reply reply) {
        try {
            files.release(reply.body().getLong(Reply.HEADER_BYTES));
        } catch (FsException e) {
            log.failure("closing a file whose opening was interrupted", e);
        }
    }
}
