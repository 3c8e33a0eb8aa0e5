import c10lite as torch
from gradients import check_expression, expressions, variable


@expressions("""
    torch.fft.fft(z); torch.fft.ifft2(z, norm='ortho'); torch.fft.fft(x, 5, 0); torch.fft.ifftn(x);
    torch.fft.rfft(x); torch.fft.rfft(x, dim=0, norm='forward'); torch.fft.rfft(x, 1);
    torch.fft.rfftn(x, dim=(1, 0)); torch.fft.ihfft2(x); torch.fft.irfft(z);
    torch.fft.irfft(z, 5, 0); torch.fft.irfft2(z, (2, 3)); torch.fft.hfft(z, 2);
    x.stft(4, 2, window=w, return_complex=True); z.stft(2, 1, center=False);
    z.istft(4, 3, window=w); z.istft(3, 1, return_complex=True)
""")
def test_derivatives(expression):
    z = variable(3, 4, dtype=torch.complex128)
    w = (variable(4, seed=2).detach().abs() + 1).requires_grad_()
    check_expression(expression, x=variable(3, 4), z=z, w=w)
