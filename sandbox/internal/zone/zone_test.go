package zone

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTZifAgreesWithItsZone(t *testing.T) {
	for _, name := range []string{"UTC", "America/New_York", "Asia/Kolkata", "Australia/Lord_Howe", "America/Argentina/Salta"} {
		data, err := TZif(name)
		require.NoError(t, err)
		got, err := time.LoadLocationFromTZData(name, data)
		require.NoError(t, err)
		want, err := time.LoadLocation(name)
		require.NoError(t, err)
		for at := time.Date(1900, 1, 1, 0, 0, 0, 0, time.UTC); at.Year() < 2099; at = at.Add(499 * time.Hour) {
			require.Equal(t, at.In(want).String(), at.In(got).String())
		}
	}
}

func TestOnlyZonesAreNamed(t *testing.T) {
	for _, name := range []string{"", "Local", "localtime", "../UTC", "/UTC", "Mars/Olympus", "zone.tab"} {
		_, err := TZif(name)
		assert.Error(t, err, name)
	}
}
