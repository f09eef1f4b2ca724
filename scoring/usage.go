package scoring

// Plus adds two usages. What is unknown in either is unknown in the sum.
func (u Usage) Plus(other Usage) Usage {
	return Usage{
		InputTokens:      sumOfKnown(u.InputTokens, other.InputTokens),
		CacheReadTokens:  sumOfKnown(u.CacheReadTokens, other.CacheReadTokens),
		CacheWriteTokens: sumOfKnown(u.CacheWriteTokens, other.CacheWriteTokens),
		OutputTokens:     sumOfKnown(u.OutputTokens, other.OutputTokens),
		ReasoningTokens:  sumOfKnown(u.ReasoningTokens, other.ReasoningTokens),
		Cost:             sumOfKnown(u.Cost, other.Cost),
	}
}

func sumOfKnown[T int64 | float64](a, b *T) *T {
	if a == nil || b == nil {
		return nil
	}
	return new(*a + *b)
}
