package builder

import (
	"encoding/json"
	"fmt"

	"github.com/surecall/surecall/internal/config"
)

// Load returns p with the settings of a JSON document laid over it. Durations
// are strings such as "250ms", and null turns a setting off. An unknown key or
// a bad value is an error that names its path. Start from Preset{} for a
// document that stands alone.
func (p Preset) Load(document []byte) (Preset, error) {
	tree, err := config.ReadJSON(document)
	if err != nil {
		return Preset{}, fmt.Errorf("preset: %w", err)
	}
	return p.overlay(tree)
}

func (p Preset) overlay(tree any) (Preset, error) {
	p = p.clone()
	err := config.Decode(tree, &p)
	if err == nil {
		err = p.Validate()
	}
	if err != nil {
		return Preset{}, fmt.Errorf("preset: %w", err)
	}
	return p, nil
}

// UnmarshalJSON does what [Preset.Load] does, in place.
func (p *Preset) UnmarshalJSON(document []byte) error {
	loaded, err := p.Load(document)
	if err == nil {
		*p = loaded
	}
	return err
}

// UnmarshalYAML does the same for YAML libraries, such as go.yaml.in/yaml.
func (p *Preset) UnmarshalYAML(unmarshal func(any) error) error {
	var tree any
	if err := unmarshal(&tree); err != nil {
		return err
	}
	loaded, err := p.overlay(tree)
	if err == nil {
		*p = loaded
	}
	return err
}

// MarshalJSON writes the settings that [Preset.Load] reads, less the zero ones.
func (p Preset) MarshalJSON() ([]byte, error) { return json.Marshal(config.Encode(p)) }

// MarshalYAML does the same for YAML libraries.
func (p Preset) MarshalYAML() (any, error) { return config.Encode(p), nil }
