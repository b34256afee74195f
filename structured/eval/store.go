package eval

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// A store is a folder of captured cases that stays under a size.
type store struct {
	dir   string
	limit int64

	mu      sync.Mutex
	used    int64
	recount time.Time // when used is next read from the disk
}

func (s *store) has(name string) bool {
	_, err := os.Lstat(filepath.Join(s.dir, name))
	return err == nil
}

// add writes a case after its media, so that no case lacks them.
func (s *store) add(name string, text []byte, media map[string][]byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.has(name) {
		return nil
	}
	size := int64(len(text))
	for file, data := range media {
		if s.has(file) {
			delete(media, file)
		} else {
			size += int64(len(data))
		}
	}
	// Other processes add to the folder, and people empty it. Live calls wait for
	// the count, so it gets at most a hundredth of the time.
	if start := time.Now(); start.After(s.recount) {
		s.used = sizeOf(s.dir)
		s.recount = start.Add(max(time.Second, 100*time.Since(start)))
	}
	if s.used+size > s.limit {
		return fmt.Errorf("%s would pass its cap of %d bytes", s.dir, s.limit)
	}
	s.used += size
	for file, data := range media {
		if err := writeFile(filepath.Join(s.dir, file), data, private); err != nil {
			return err
		}
	}
	return writeFile(filepath.Join(s.dir, name), text, private)
}

// sizeOf adds up the files that it can see under dir.
func sizeOf(dir string) (total int64) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				total += info.Size()
			}
		}
		return nil
	})
	return total
}
