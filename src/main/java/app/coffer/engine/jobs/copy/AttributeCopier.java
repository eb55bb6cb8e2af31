package app.coffer.engine.jobs.copy;

import app.coffer.api.CofferException;
import app.coffer.api.Errno;
import app.coffer.api.Event;
import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.engine.jobs.walk.Endpoint;
import app.coffer.engine.jobs.walk.Problems;
import app.coffer.fs.Attributes;
import app.coffer.os.Change;
import app.coffer.os.syscalls.Posix;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives a {@link Copier}'s copies their owners, times, modes and extended attributes, and counts what is lost. */
final class AttributeCopier {
    private final Problems problems;
    private final boolean verifies;
    private final boolean replacesOriginal;
    private final Losses lostXattrs = new Losses("copy.attributesLost");
    private final Losses lostRights = new Losses("copy.modesNarrowed");
    private final Unkept unkept = new Unkept();
    private final int user = Posix.userId();
    private final int group = Posix.groupId();
    private @Nullable Grants grants;

    interface Changeable {
        void change(Change change) throws FsException;
    }

    interface XattrTaker {
        void set(String name, byte[] value) throws FsException;
    }

    AttributeCopier(Problems problems, boolean verifies, boolean replacesOriginal) {
        this.problems = problems;
        this.verifies = verifies;
        this.replacesOriginal = replacesOriginal;
    }

    void tellLosses(Event.Listener listener) throws CofferException {
        lostXattrs.tell(listener);
        lostRights.tell(listener);
        unkept.tell(listener);
    }

    /** For a file that has been published. Some disks take a time or a mode, and then do not keep it. */
    void noteWhatIsUnkept(Endpoint target, Instant modified, int mode) throws FsException {
        unkept.lookAt(target, modified, mode);
    }

    /** Returns those that arrived. It comes before the mode is set, which may forbid it. */
    Map<String, byte[]> copyXattrs(Endpoint source, XattrTaker copy) throws CofferException {
        var arrived = new HashMap<String, byte[]>();
        try {
            for (var xattr : source.xattrs().entrySet()) {
                try {
                    copy.set(xattr.getKey(), xattr.getValue());
                    arrived.put(xattr.getKey(), xattr.getValue());
                } catch (FsException e) {
                    lostXattr(source, e);
                }
            }
        } catch (FsException e) {
            lostXattr(source, e);
        }
        return arrived;
    }

    /** Also for "no space", which is how a disk says that an attribute is too long for it. */
    private void lostXattr(Endpoint source, FsException why) throws CofferException {
        if (replacesOriginal || why.is(Errno.IO) || why.is(Errno.DAMAGED)) {
            problems.add(source.label(), why.errno().because("why.attributeLeftOut", why));
        } else {
            lostXattrs.add(source.label(), why);
        }
    }

    void verifyXattrs(Endpoint target, Map<String, byte[]> written) throws FsException {
        if (verifies && !Comparison.hasXattrs(target, written)) {
            throw Errno.IO.because("why.attributeDiffers");
        }
    }

    /** Like {@code cp -a}, it makes do without what cannot be set. Returns the mode that the copy should have. */
    int preserve(Attributes attributes, Endpoint target, Changeable copy) throws FsException {
        var allowed = grantsAt(target);
        var owners = allowed.owners(attributes);
        boolean foreign = attributes.owner() != -1 && (attributes.owner() != user || attributes.group() != group);
        boolean owned = !foreign || (owners != null && tryChange(copy, owners));
        var times = Change.ofTimes(attributes.accessed(), attributes.modified());
        if (attributes.kind() == Kind.LINK) {
            tryChange(copy, times);
            return attributes.mode();
        }
        if (!tryChange(copy, times)) {
            unkept.timeRefused();
        }
        int mode = allowed.mode(attributes);
        tryChange(copy, Change.ofMode(owned ? mode : mode & ~Grants.SET_ID_BITS));
        if (mode != attributes.mode()) {
            lostRights.add(
                    target.label(),
                    Errno.NOT_PERMITTED.because(
                            "why.modeNarrowed", Integer.toOctalString(attributes.mode()), Integer.toOctalString(mode)));
        }
        return mode;
    }

    /** A copy has one destination, which exists only once something has been written. */
    private Grants grantsAt(Endpoint target) throws FsException {
        if (grants == null) {
            grants = target instanceof DiskEndpoint disk
                    ? Grants.exportTo(disk.top())
                    : replacesOriginal ? Grants.BETWEEN_VAULTS : Grants.INTO_A_VAULT;
        }
        return grants;
    }

    static boolean tryChange(Changeable copy, Change change) throws FsException {
        try {
            copy.change(change);
            return true;
        } catch (FsException e) {
            if (Change.isRefusal(e)) {
                return false;
            }
            throw e;
        }
    }
}
