// Summary reads the output of go test -bench, of one round or several, and
// prints the medians and how they stand against the project's targets.
package main

import (
	"flag"
	"io"
	"log"
	"os"
)

func main() {
	chart := flag.String("chart", "", "also write a chart to this SVG `file`")
	flag.Parse()
	if err := run(os.Stdin, os.Stdout, *chart); err != nil {
		log.Fatal(err)
	}
}

func run(in io.Reader, out io.Writer, chartFile string) error {
	all, err := read(in)
	if err != nil {
		return err
	}
	if _, err := io.WriteString(out, all.tables()+all.verdicts()); err != nil || chartFile == "" {
		return err
	}
	return os.WriteFile(chartFile, []byte(all.chart()), 0o600)
}
