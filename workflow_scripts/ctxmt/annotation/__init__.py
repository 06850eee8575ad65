"""Word alignments, dependency trees and coreference: their formats, and the tools that make them."""
