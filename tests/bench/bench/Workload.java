package bench;

import java.util.List;

/**
 * Only {@code script} is timed. What comes before it and the check run on the same drive.
 *
 * @param cached whether the stored files are in the page cache when the drive is unlocked, or none is
 */
record Workload(String id, String name, boolean cached, String before, String script, String check) {
    Workload(String id, String name, String before, String script, String check) {
        this(id, name, true, before, script, check);
    }

    Workload(String id, String name, String script, String check) {
        this(id, name, "true", script, check);
    }

    /** Five seconds are longer than any of them lets the kernel trust an answer unwatched. */
    private static Workload again(String id, String name, String first, String script) {
        return new Workload(id + "-again", name + " again, 5 s later", first + " && sleep 5", script, "true");
    }

    /** For while the drive is locked. It touches the page cache of these files alone. */
    String cacheScript() {
        return cached
                ? "find store/ -type f -exec cat {} + >/dev/null"
                : "find store/ -type f -print0 | xargs -0r python3 -c '" + EVICT + "'";
    }

    private static final String EVICT = """
            import os, sys
            for name in sys.argv[1:]:
                with open(name) as file:
                    os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)""";

    private static final String READ = "dd if=drive/big of=/dev/null bs=128k";
    private static final String WRITE = "dd if=../data of=drive/big bs=128k";

    /** A smaller file goes first, so that the daemon has done such work before. */
    private static final String WARM_UP =
            "dd if=../data of=drive/first bs=128k count=2048 conv=fsync && cat drive/first >/dev/null && rm drive/first && sleep 3";

    /** Its index lies beside the drive, and it stores no objects. */
    private static final String GIT = "git --git-dir=\"$PWD/git\" -C drive/tree --work-tree=. ";

    private static final String FIO =
            "fio --name=random --filename=drive/big --size=256m --bs=4k --number_ios=20000 --invalidate=0 --fallocate=none ";
    private static final String SQLITE = """
            { echo 'create table rows(data);'
              for _ in $(seq 2000); do echo 'insert into rows values (randomblob(100));'; done
              echo 'insert into rows select randomblob(200) from generate_series(1, 200000);'
            } | sqlite3 -bail drive/rows.db""";

    /** Each finds what those before it in its group left. */
    static final List<Workload> LARGE = List.of(
            new Workload("write-warm", "write 1 GiB, warm", WARM_UP, WRITE, "rm drive/big"),
            new Workload("write", "write 1 GiB", WRITE, "true"),
            new Workload("read", "read it, cached", READ, "cmp ../data drive/big"),
            new Workload("read-warm", "read it, cached and warm", WARM_UP, READ, "true"),
            new Workload("read-disk", "read it from the disk", false, "true", READ, "true"),
            new Workload("read-disk-warm", "read it from the disk, warm", false, WARM_UP, READ, "true"),
            new Workload("random-read", "20,000 random 4 KiB reads", FIO + "--rw=randread", "true"),
            new Workload(
                    "random-write",
                    "20,000 random 4 KiB writes",
                    FIO + "--rw=randwrite",
                    "cmp -i 256M ../data drive/big && ! cmp -s ../data drive/big && rm drive/big"),
            new Workload(
                    "write-4k",
                    "write 250 MiB, 4 KiB blocks",
                    "dd if=../data of=drive/big bs=4k count=64000",
                    "cmp -n 250M ../data drive/big && rm drive/big"),
            new Workload(
                    "sqlite",
                    "SQLite",
                    SQLITE,
                    "test \"$(sqlite3 drive/rows.db 'pragma integrity_check; select count(*) from rows')\" = $'ok\\n202000' && rm drive/rows.db"));

    /** As for an ordinary user, with no owners: Cryptomator cannot set them. */
    static final Workload UNTAR = new Workload(
            "untar", "untar", "mkdir drive/tree && tar -C drive/tree --no-same-owner -xf ../tree.tar", "true");

    static final List<Workload> SMALL = List.of(
            UNTAR,
            new Workload("checksum", "checksum", "cd drive/tree && md5sum --quiet -c \"$HOME/sums\"", "true"),
            new Workload("ls", "`ls -lR`", "ls -lR drive/tree >/dev/null", "true"),
            new Workload("du", "`du`", "du -s drive/tree", "true"),
            new Workload(
                    "du-warm",
                    "`du`, warm",
                    "cp -r ../tree/include drive/first && du -s drive/first && sleep 6",
                    "du -s drive/tree",
                    "rm -r drive/first"),
            again("du", "`du`", "du -s drive/tree", "du -s drive/tree"),
            again("ls", "`ls -lR`", "ls -lR drive/tree >/dev/null", "ls -lR drive/tree >/dev/null"),
            again(
                    "git",
                    "`git status`",
                    "rm -rf git && git init -q --bare git && (cd ../tree && find * -type f) | " + GIT
                            + "update-index --add --info-only --stdin && " + GIT + "status -s >/dev/null",
                    GIT + "status -s >/dev/null"),
            new Workload(
                    "rsync",
                    "`rsync -an`",
                    "rsync -ani ../tree/ drive/tree >changes",
                    "! grep -E '^>f([+]|.s)' changes"),
            new Workload("rm", "`rm -rf`", "test -d drive/tree; rm -rf drive/tree", "test ! -e drive/tree"));
}
