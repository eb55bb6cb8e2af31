package app.coffer.drive.kernel;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.api.Name;
import app.coffer.drive.PosixRequests;
import app.coffer.fs.Entry;
import app.coffer.fs.FileTree;
import app.coffer.fs.Handle;
import app.coffer.fs.Node;
import app.coffer.os.Change;
import app.coffer.os.Stat;
import app.coffer.os.syscalls.Posix;
import org.jspecify.annotations.Nullable;

/** The requests that find, make, rename and remove names. */
final class NameRequests {

    private static final int RENAME_NOREPLACE = 1;
    private static final int RENAME_EXCHANGE = 2;

    private final FileTree tree;
    private final KernelNodes nodes;
    private final ReplacedNodes replaced;
    private final SetIdBits setIdBits;
    private final Leases leases;
    private final boolean isRoot = Posix.userId() == 0;

    NameRequests(FileTree tree, KernelNodes nodes, ReplacedNodes replaced, SetIdBits setIdBits, Leases leases) {
        this.leases = leases;
        this.replaced = replaced;
        this.setIdBits = setIdBits;
        this.tree = tree;
        this.nodes = nodes;
    }

    void lookup(Request request, Reply reply) throws FsException {
        var spelling = request.textAt(0);
        var name = Name.of(spelling);
        var folder = folder(request);
        var ticket = leases.ticket(folder);
        var entry = tree.lookup(folder, name);
        answer(reply, spelling, entry, leases.forEntry(ticket, name, entry));
    }

    /** {@code fuse_mkdir_in}. */
    void createFolder(Request request, Reply reply) throws FsException {
        var name = request.textAt(8);
        var made = tree.createFolder(folder(request), Name.of(name), request.intAt(0) & PosixRequests.PERMISSION_BITS);
        answer(reply, name, giveToCaller(request, made));
    }

    void createLink(Request request, Reply reply) throws FsException {
        var name = request.textAt(0);
        var made = tree.createLink(folder(request), Name.of(name), request.textAt(request.after(0)));
        answer(reply, name, giveToCaller(request, made));
    }

    /** {@code fuse_mknod_in}. */
    void createNode(Request request, Reply reply) throws FsException {
        var name = request.textAt(16);
        var made = PosixRequests.createNode(tree, folder(request), Name.of(name), request.intAt(0), request.intAt(4));
        answer(reply, name, giveToCaller(request, made));
    }

    /** {@code fuse_link_in}. */
    void hardLink(Request request, Reply reply) throws FsException {
        var name = request.textAt(8);
        answer(reply, name, tree.hardLink(nodes.get(request.longAt(0)), folder(request), Name.of(name)));
    }

    /** Answers with the new file's entry, and returns its handle. */
    Handle createFile(Request request, String name, int mode, Reply reply) throws FsException {
        return answerOpen(
                request,
                name,
                tree.create(folder(request), Name.of(name), mode & PosixRequests.PERMISSION_BITS),
                reply);
    }

    private Handle answerOpen(Request request, String name, Handle handle, Reply reply) throws FsException {
        try {
            answer(reply, name, giveToCaller(request, new Entry(handle.node(), tree.attributes(handle.node()))));
            return handle;
        } catch (FsException e) {
            handle.close();
            throw e;
        }
    }

    /** @param whenGone may be run before it returns, once the kernel can be answered */
    void remove(Request request, Runnable whenGone) throws FsException {
        var folder = folder(request);
        var name = request.nameAt(0);
        // Once the kernel has its answer, the name may be leased for another file.
        var leased = leases.release(folder, name);
        try {
            tree.remove(folder, name, whenGone);
            leased = null;
        } finally {
            if (leased != null) {
                leases.carry(leased, folder, request.node(), request.textAt(0));
            }
        }
    }

    void removeFolder(Request request) throws FsException {
        tree.removeFolder(folder(request), request.nameAt(0));
    }

    /** {@code fuse_rename_in} or {@code fuse_rename2_in}; the two names start at {@code names}. */
    void rename(Request request, int names, int flags) throws FsException {
        var folder = folder(request);
        var name = request.nameAt(names);
        var newFolder = nodes.get(request.longAt(0));
        var newName = request.nameAt(request.after(names));
        var moving = leases.release(folder, name);
        var displaced = leases.release(newFolder, newName);
        var atOld = moving;
        var atNew = displaced;
        try {
            switch (flags) {
                case 0 -> renameOver(folder, name, newFolder, newName);
                case RENAME_NOREPLACE -> tree.rename(folder, name, newFolder, newName, false);
                case RENAME_EXCHANGE -> tree.exchange(folder, name, newFolder, newName);
                default -> throw new FsException(Errno.INVALID);
            }
            atOld = flags == RENAME_EXCHANGE ? displaced : null;
            atNew = moving;
        } finally {
            if (atOld != null) {
                leases.carry(atOld, folder, request.node(), request.textAt(names));
            }
            if (atNew != null) {
                leases.carry(atNew, newFolder, request.longAt(0), request.textAt(request.after(names)));
            }
        }
    }

    private void renameOver(Node folder, Name name, Node newFolder, Name newName) throws FsException {
        var victim = victimAt(newFolder, newName);
        if (victim == null) {
            tree.rename(folder, name, newFolder, newName, true);
            return;
        }
        replaced.keep(victim);
        try {
            tree.rename(folder, name, newFolder, newName, true);
        } finally {
            if (tree.pathOf(victim) != null || !nodes.knows(victim)) {
                replaced.release(victim);
            }
        }
    }

    /** What a rename would do away with for good. */
    private @Nullable Node victimAt(Node folder, Name name) {
        try {
            var entry = tree.lookup(folder, name);
            return entry.attributes().links() == 1 ? entry.node() : null;
        } catch (FsException _) {
            return null;
        }
    }

    private void answer(Reply reply, String name, Entry made) {
        answer(reply, name, made, leases.forAttributes(null, made));
    }

    void answer(Reply reply, String name, Entry entry, long trustedSeconds) {
        setIdBits.seen(entry.attributes());
        reply.entry(nodes.remember(entry.node()), name, entry.attributes(), trustedSeconds);
    }

    /** On a drive that root shares with {@code allow_other}, what a user makes is that user's. */
    private Entry giveToCaller(Request request, Entry made) throws FsException {
        if (!isRoot || (request.user() == 0 && request.group() == 0)) {
            return made;
        }
        boolean inheritsGroup = (tree.attributes(folder(request)).mode() & Stat.SET_GROUP) != 0;
        int mode = made.attributes().mode();
        // A new owner clears the set-ID bits, so they are set again.
        boolean hasSetId = (mode & (Stat.SET_USER | Stat.SET_GROUP)) != 0;
        tree.change(
                made.node(),
                new Change(hasSetId ? mode : null, request.user(), inheritsGroup ? null : request.group(), null, null));
        return new Entry(made.node(), tree.attributes(made.node()));
    }

    private Node folder(Request request) throws FsException {
        return nodes.get(request.node());
    }
}
