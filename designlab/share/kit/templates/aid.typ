// The aid on one side of A4.
#import "print.typ": *
#set document(title: data.aid.title)
#set page(paper: "a4", margin: 15mm)
#show: styled
#aid-page(data.aid)
